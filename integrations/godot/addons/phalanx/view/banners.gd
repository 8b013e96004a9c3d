class_name PhalanxBanners
extends Node3D
## A banner over each squad in sight. They are read a few times a second, and glide in between.

const HEIGHT := 3.5
## A banner that has gone further than this, as after a seek, jumps.
const LONGEST_GLIDE := 15.0

var _battle: PhalanxBattle
var _material: ShaderMaterial
var _multimesh: MultiMesh
var _places: Dictionary[int, Vector3] = {}
var _banners := []
var _next_banners := []


func _init(view: PhalanxView) -> void:
	_battle = view.battle
	_material = view.make_material("banner.gdshader")
	_multimesh = PhalanxView.add_multimesh(self, QuadMesh.new(), _material, false, true).multimesh


## Reading hundreds of banners and placing them each take a millisecond, so they have a frame each.
func read() -> void:
	_next_banners = _battle.client.get_banners()


func place_all() -> void:
	_banners = _next_banners
	# A stream reports squads only once a second, so its banners cover part of the way each time.
	var easing := 0.0 if _battle.standing.lockstep else 0.65
	var places: Dictionary[int, Vector3] = {}
	PhalanxView.show_instances(_multimesh, _banners.size())
	for i: int in _banners.size():
		var banner: Dictionary = _banners[i]
		var place := _battle.on_ground(banner.centre) + Vector3.UP * HEIGHT
		var back: Vector3 = _places.get(banner.id, place) - place
		if back.length() > LONGEST_GLIDE:
			back = Vector3.ZERO
		place += back * easing
		back -= back * easing
		places[banner.id] = place
		var is_selected := _battle.selection.has(banner.squad)
		var state := Color(banner.team, banner.morale / 100.0, banner.routing, float(is_selected))
		_multimesh.set_instance_transform(i, Transform3D(back, Vector3.UP, Vector3.BACK, place))
		_multimesh.set_instance_custom_data(i, state)
	_places = places


## The player's squad whose banner is at a pixel, or -1. The sizes are those of banner.gdshader.
func squad_at(pixel: Vector2) -> int:
	var camera := get_viewport().get_camera_3d()
	var half_screen := get_viewport().get_visible_rect().size.y / 2
	for banner: Dictionary in _banners:
		var depth := -camera.to_local(_places[banner.id]).z
		if banner.squad < 0 or depth <= 0:
			continue
		var size := Vector2(0.7, 1) * clampf(9 / depth, 0.012, 0.09) * half_screen
		var foot := camera.unproject_position(_places[banner.id])
		if Rect2(foot - size * Vector2(0.5, 1), size).has_point(pixel):
			return banner.squad
	return -1


func set_lag(lag: float) -> void:
	visible = _battle.frame.camera_fov == 0
	_material.set_shader_parameter("lag", lag)
