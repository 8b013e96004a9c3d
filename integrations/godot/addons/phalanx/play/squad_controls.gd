class_name PhalanxSquadControls
extends Control
## Selects squads and orders them with the mouse and the keys, and draws the drag.

## The library would not take an order.
signal order_failed(reason: String)

## A press that moves fewer pixels than this is a click.
const DRAG_PIXELS := 8.0
const INK := Color(0.55, 1, 0.45)

@export var battle: PhalanxBattle

var orders: PhalanxOrders

var _button := MOUSE_BUTTON_NONE
var _pressed_at := Vector2.ZERO
var _pressed_on := {}
var _pointer := Vector2.ZERO
var _formation := PhalanxClient.LINE


func _ready() -> void:
	PhalanxKeys.add_defaults()
	mouse_filter = MOUSE_FILTER_IGNORE
	orders = PhalanxOrders.new(battle)


# A drag goes on, and ends, also over a panel.
func _input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if not mouse:
		return
	_pointer = mouse.position
	if _button == MOUSE_BUTTON_NONE:
		return
	queue_redraw()
	var button := event as InputEventMouseButton
	if button and not button.pressed and button.button_index == _button:
		if _can_order() and _button == MOUSE_BUTTON_LEFT:
			_select(button.shift_pressed)
		elif _can_order():
			_report(_order_by_mouse(button))
		_button = MOUSE_BUTTON_NONE


func _unhandled_input(event: InputEvent) -> void:
	if not _can_order() or not event.is_pressed():
		return
	var button := event as InputEventMouseButton
	if not button:
		_report(_order_by_key(event))
	elif button.button_index in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
		get_viewport().gui_release_focus()
		_button = button.button_index
		_pressed_at = button.position
		_pressed_on = pick()


func _draw() -> void:
	if _button == MOUSE_BUTTON_NONE or not _is_drag():
		return
	if _button == MOUSE_BUTTON_LEFT:
		var box := Rect2(_pressed_at, _pointer - _pressed_at).abs()
		draw_rect(box, Color(INK, 0.12))
		draw_rect(box, INK, false)
	elif battle.selection:
		var middle := (_pressed_at + _pointer) / 2
		var ahead := (_pointer - _pressed_at).normalized().orthogonal() * 14
		draw_line(_pressed_at, _pointer, INK, 3)
		var side := ahead.orthogonal() * 0.7
		draw_colored_polygon([middle + side, middle + ahead, middle - side], INK)


## What is under the mouse: see [method PhalanxBattle.pick].
func pick() -> Dictionary:
	return battle.pick(_pointer)


func _can_order() -> bool:
	return not battle.frame.is_empty() and not battle.is_replay and battle.standing.slot >= 0


func _is_drag() -> bool:
	return _pointer.distance_to(_pressed_at) > DRAG_PIXELS


func _report(is_sent: bool) -> void:
	if not is_sent:
		order_failed.emit(battle.client.get_error())


func _select(adds: bool) -> void:
	var squads := battle.selection.duplicate() if adds else PackedInt32Array()
	var picked := PackedInt32Array()
	var agent: Dictionary = pick().get("instance", {})
	var banner := battle.view.banners.squad_at(_pointer)
	if banner >= 0 and not _is_drag():
		picked.append(banner)
	elif agent and not _is_drag():
		if agent.team == battle.standing.team:
			picked.append(agent.squad)
	else:
		# A click between two members of a squad means that squad.
		var box := Rect2(_pressed_at, _pointer - _pressed_at).abs().grow(0 if _is_drag() else 10)
		var to_lens := Transform2D(0, Vector2(2, -2) / get_viewport_rect().size, 0, Vector2(-1, 1))
		picked = battle.client.pick_squads(to_lens * box, battle.standing.team)
	for squad: int in _own_squads():
		if squad in picked and squad not in squads:
			squads.append(squad)
	battle.selection = squads


func _own_squads() -> PackedInt32Array:
	var squads := PackedInt32Array()
	for squad: Dictionary in battle.client.get_squads():
		if not squad.is_hero:
			squads.append(squad.squad)
	return squads


func _order_by_mouse(button: InputEventMouseButton) -> bool:
	var under := pick()
	var queue := button.shift_pressed
	if not under.has("ground"):
		return true
	if _is_drag() and _pressed_on.has("ground"):
		return orders.form(_pressed_on.ground, under.ground, queue)
	if under.has("instance") and under.instance.team != battle.standing.team:
		return orders.give("attack", {"target": under.instance.agent, "queue": queue})
	return orders.send_to("attack" if button.ctrl_pressed else "move", under.ground, queue)


func _order_by_key(event: InputEvent) -> bool:
	for command: String in ["attack", "hold", "stop"]:
		if event.is_action_pressed("phalanx_" + command):
			return orders.give(command)
	if event.is_action_pressed(&"phalanx_select_all"):
		battle.selection = _own_squads()
	elif event.is_action_pressed(&"phalanx_formation"):
		_formation = (_formation + 1) % (PhalanxClient.LOOSE + 1)
		return orders.give("formation", {"formation": _formation})
	elif event.is_action_pressed(&"phalanx_fall_back") and pick().has("ground"):
		return orders.send_to("fall_back", pick().ground)
	elif event.is_action_pressed(&"phalanx_ping") and pick().has("ground"):
		return battle.client.ping(PhalanxClient.TO_TEAM, pick().ground)
	return true
