class_name PhalanxHeroControls
extends Node
## Steers the player's hero from the camera's point of view, and aims its skills at the mouse.

@export var battle: PhalanxBattle

var _direction := Vector3.ZERO
var _buttons := 0
var _pointer := Vector2.ZERO


func _ready() -> void:
	PhalanxKeys.add_defaults()
	process_priority = -1  # Before the battle's poll, which sends the input.


func _input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_pointer = (event as InputEventMouse).position


func _unhandled_input(event: InputEvent) -> void:
	if battle.hero.is_empty() or battle.is_replay:
		return
	if event.is_action_pressed(&"phalanx_auto_battle"):
		battle.client.order("auto_battle", {"on": battle.hero.steered != 0})
	elif event.is_action_pressed(&"phalanx_jump"):
		_buttons |= PhalanxClient.JUMP
	elif event.is_action_pressed(&"phalanx_dash"):
		_buttons |= PhalanxClient.DASH
	for skill: int in 6:
		if event.is_action_pressed("phalanx_skill_%d" % (skill + 1)):
			_buttons |= PhalanxClient.SKILL_1 << skill


func _process(_delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	if battle.hero.is_empty() or battle.is_replay or not camera:
		return
	var keys := Vector2.ZERO if PhalanxKeys.is_typing(get_viewport()) else PhalanxKeys.steering()
	var right := camera.global_basis.x.slide(Vector3.UP).normalized()
	var direction := right * keys.x + Vector3.UP.cross(right) * keys.y
	# Any input takes the hero out of auto-battle, so none is sent while nothing changes.
	if direction == _direction and _buttons == 0:
		return
	var aim := Vector3.ZERO
	if _buttons:
		aim = battle.pick(_pointer).get("ground", battle.hero.position) - battle.hero.position
	battle.client.steer(direction.limit_length(0.9999), _buttons, aim.limit_length(100), false)
	_direction = direction
	_buttons = 0
