class_name PhalanxActionPanel
extends VBoxContainer
## A button for each of a scenario's actions. One that is aimed then waits for a left click, which
## Shift repeats and a right click cancels. Ctrl turns a structure.

enum Aim { NONE, POINT, AGENT, STRUCTURE }

var _battle: PhalanxBattle
var _in_hand := -1


func _init(battle: PhalanxBattle) -> void:
	_battle = battle
	battle.left.connect(_clear)


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if _in_hand < 0 or not click or not click.pressed or click.button_index > MOUSE_BUTTON_RIGHT:
		return
	accept_event()
	if click.button_index == MOUSE_BUTTON_LEFT:
		_act_at(click)
	if click.button_index == MOUSE_BUTTON_RIGHT or not click.shift_pressed:
		_in_hand = -1


func refresh() -> void:
	visible = _battle.is_started and not _battle.is_replay
	if not visible:
		return
	for action: Dictionary in _battle.client.get_actions():
		var row: int = action.action
		if row == get_child_count():
			PhalanxWidgets.button(self, "", _choose.bind(row)).toggle_mode = true
		var button: Button = get_child(row)
		button.text = _battle.title("actions", "action", row)
		for price: int in action.price:
			button.text += "  %d" % price if price > 0 else ""
		button.text += "  (+%d)" % action.pending if action.pending else ""
		button.disabled = action.refusal != ""
		button.tooltip_text = str(action.refusal).replace("_", " ")
		button.set_pressed_no_signal(row == _in_hand)


func _clear() -> void:
	_in_hand = -1
	for button: Node in get_children():
		remove_child(button)
		button.queue_free()


func _aim_of(row: int) -> Aim:
	return int(_battle.client.get_cell("actions", row, "aim")[0]) as Aim


func _choose(row: int) -> void:
	_in_hand = row if _aim_of(row) != Aim.NONE else -1
	if _in_hand < 0:
		_battle.client.order("act", {"action": row})


func _act_at(click: InputEventMouseButton) -> void:
	var under := _battle.pick(click.position)
	if _aim_of(_in_hand) == Aim.AGENT:
		if under.has("instance"):
			_battle.client.order("act", {"action": _in_hand, "target": under.instance.agent})
	elif under.has("ground"):
		var place := {"x": under.ground.x, "y": -under.ground.z, "turned": click.ctrl_pressed}
		_battle.client.order("act", place.merged({"action": _in_hand}))
