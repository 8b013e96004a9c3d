class_name PhalanxLobby
extends PanelContainer
## The players, and a Ready button, while a match waits to begin.

var roster: Label
var ready_button: Button

var _battle: PhalanxBattle


func _init(battle: PhalanxBattle) -> void:
	_battle = battle
	var column := VBoxContainer.new()
	column.custom_minimum_size.x = 320
	add_child(column)
	var heading := PhalanxWidgets.label(column, "Waiting for players", 22)
	roster = PhalanxWidgets.label(column)
	for label: Label in [heading, roster]:
		label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	ready_button = PhalanxWidgets.button(column, "Ready", _send_ready)
	ready_button.toggle_mode = true
	battle.left.connect(ready_button.set_pressed_no_signal.bind(false))


func refresh() -> void:
	visible = _battle.is_started and _battle.standing.phase == PhalanxClient.LOBBY
	if not visible:
		return
	var lines := PackedStringArray()
	for player: Dictionary in _battle.client.get_players():
		var state := "away" if not player.connected else "ready" if player.ready else "not ready"
		lines.append("%s   %s   %s" % [_battle.client.get_name("slots", player.slot), player.name, state])
	roster.text = "\n".join(lines)


func _send_ready() -> void:
	_battle.client.set_ready(ready_button.button_pressed)
