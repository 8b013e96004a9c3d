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


func _init(view: PhalanxView) -> void:
	_battle = view.battle
	_material = view.make_material("banner.gdshader")
	_multimesh = PhalanxView.add_multimesh(self, QuadMesh.new(), _material, false, true).multimesh


func refresh() -> void:
	var banners := _battle.client.get_banners()
	var places: Dictionary[int, Vector3] = {}
	PhalanxView.show_instances(_multimesh, banners.size())
	for i: int in banners.size():
		var banner: Dictionary = banners[i]
		var place := _battle.on_ground(banner.centre) + Vector3.UP * HEIGHT
		var back: Vector3 = _places.get(banner.id, place) - place
		if back.length() > LONGEST_GLIDE:
			back = Vector3.ZERO
		places[banner.id] = place
		var is_selected := _battle.selection.has(banner.squad)
		var state := Color(banner.team, banner.morale / 100.0, banner.routing, float(is_selected))
		_multimesh.set_instance_transform(i, Transform3D(back, Vector3.UP, Vector3.BACK, place))
		_multimesh.set_instance_custom_data(i, state)
	_places = places


func set_lag(lag: float) -> void:
	visible = _battle.frame.camera_fov == 0
	_material.set_shader_parameter("lag", lag)
