class_name PhalanxCamera
extends Camera3D
## A strategy camera, which can follow the hero and gives way to cutscenes.

const FIELD_OF_VIEW := 42.0

@export var battle: PhalanxBattle

## The point that it looks at.
var focus := Vector3.ZERO
var distance := 80.0
## Degrees anticlockwise from east, and down from level.
var yaw := 90.0
var pitch := 45.0
var is_following := false

var _awaits_army := false


func _ready() -> void:
	PhalanxKeys.add_defaults()
	far = 12000
	process_priority = -1  # The battle culls by where the camera is in this frame.
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	battle.started.connect(_frame_map)


func _unhandled_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	var motion := event as InputEventMouseMotion
	if button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_UP:
		distance = maxf(distance * 0.87, 4)
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		distance = minf(distance / 0.87, 4000)
	elif motion and motion.button_mask & MOUSE_BUTTON_MASK_MIDDLE:
		yaw -= motion.relative.x * 0.25
		pitch = clampf(pitch + motion.relative.y * 0.25, 5, 88)
	elif event.is_action_pressed(&"phalanx_follow"):
		is_following = not is_following
		distance = 16 if is_following else 80


func _process(delta: float) -> void:
	if not battle.is_started:
		return
	if _awaits_army:
		_frame_army()
	if battle.frame.get("camera_fov", 0.0) > 0:
		_aim(battle.frame.camera_from, battle.frame.camera_look, battle.frame.camera_fov)
		return
	if not PhalanxKeys.is_typing(get_viewport()):
		_move_by_keys(delta)
	if is_following and battle.hero:
		focus = focus.lerp(battle.hero.position, 1 - exp(-delta * 12))
	focus = focus.clamp(Vector3(0, 0, -battle.map_size.y), Vector3(battle.map_size.x, 0, 0))
	var look := battle.on_ground(focus) + Vector3.UP
	var tilt := deg_to_rad(pitch)
	var eye := look + (along_ground(Vector2(0, -cos(tilt))) + Vector3.UP * sin(tilt)) * distance
	eye.y = maxf(eye.y, battle.client.get_height(eye) + 0.6)
	_aim(eye, look, FIELD_OF_VIEW)


## A direction on the ground, from one with x to the camera's right and y ahead of it.
func along_ground(way: Vector2) -> Vector3:
	return Vector3(way.y, 0, way.x).rotated(Vector3.UP, deg_to_rad(yaw))


func _move_by_keys(delta: float) -> void:
	var pan := Input.get_vector(
		&"phalanx_pan_left", &"phalanx_pan_right", &"phalanx_pan_back", &"phalanx_pan_ahead"
	)
	if battle.hero.is_empty() or battle.is_replay:
		pan += PhalanxKeys.steering()
	if pan:
		is_following = false
		focus += along_ground(pan) * distance * delta
	yaw += Input.get_axis(&"phalanx_turn_right", &"phalanx_turn_left") * 100 * delta


func _aim(eye: Vector3, look: Vector3, degrees: float) -> void:
	var is_vertical := Vector2(look.x - eye.x, look.z - eye.z).is_zero_approx()
	look_at_from_position(eye, look, Vector3.FORWARD if is_vertical else Vector3.UP)
	fov = degrees
	near = clampf((eye.y - look.y) / 12, 0.25, 100)
	battle.client.look(look, 60 + 2 * eye.distance_to(look))


func _frame_map() -> void:
	is_following = false
	focus = Vector3(battle.map_size.x, 0, -battle.map_size.y) / 2
	yaw = 90
	pitch = 45
	distance = battle.map_size.length() * 0.7
	_awaits_army = battle.standing.slot >= 0


# Stands behind the player's army. A streamed client hears of its squads a little after the start.
func _frame_army() -> void:
	var squads := battle.client.get_squads()
	if squads.is_empty():
		return
	_awaits_army = false
	var middle := Vector3(battle.map_size.x, 0, -battle.map_size.y) / 2
	focus = Vector3.ZERO
	for squad: Dictionary in squads:
		focus += squad.centre / squads.size()
	yaw = snappedf(rad_to_deg(atan2(focus.z - middle.z, middle.x - focus.x)), 90)
	distance = 75
