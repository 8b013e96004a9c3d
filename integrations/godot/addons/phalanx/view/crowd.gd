class_name PhalanxCrowd
extends Node3D
## Draws the agents, with a MultiMesh for each figure and level of detail.
##
## All of a frame's instances go into one texture, so no script touches a single agent.

const INSTANCES_IN_ROW := 128
const TEXELS_IN_INSTANCE := 11

## How many agents the last frame drew, bodies included.
var count := 0

var _view: PhalanxView
var _figures: Dictionary[int, PhalanxFigure] = {}
var _figures_version := -1
var _image: Image
var _texture := ImageTexture.new()
var _shown: Array[MultiMeshInstance3D] = []
var _rings: MultiMeshInstance3D
var _ring_material: ShaderMaterial


func _init(view: PhalanxView) -> void:
	_view = view
	_reserve(1)
	_ring_material = view.make_material("ring.gdshader")
	_ring_material.set_shader_parameter("instances", _texture)
	_rings = PhalanxView.add_multimesh(self, QuadMesh.new(), _ring_material, false)
	view.battle.selection_changed.connect(_upload_selection)
	_upload_selection()


## The replaced agents are those that nodes draw.
func update(replaced: PackedInt64Array) -> void:
	var client := _view.battle.client
	for node: MultiMeshInstance3D in _shown:
		node.multimesh.visible_instance_count = 0
	_shown.clear()
	if _view.battle.frame.figures_version != _figures_version:
		_figures_version = _view.battle.frame.figures_version
		_drop_changed_figures()
	count = 0
	for batch: Vector3i in client.get_batches():
		if not _figures.has(batch.x):
			_figures[batch.x] = PhalanxFigure.new(_view, client.get_figure(batch.x), _texture)
			add_child(_figures[batch.x])
		_shown.append(_figures[batch.x].show_batch(batch.y, count, batch.z))
		count += batch.z
	_reserve(count)
	client.copy_instances(_image, replaced)
	_texture.update(_image)
	PhalanxView.show_instances(_rings.multimesh, count)


# The whole texture is uploaded in each frame, so it shrinks as well as grows.
func _reserve(instances: int) -> void:
	var rows := maxi(ceili(float(instances) / INSTANCES_IN_ROW), 8)
	if _image and rows <= _image.get_height() and rows * 2 > _image.get_height():
		return
	var width := INSTANCES_IN_ROW * TEXELS_IN_INSTANCE
	_image = Image.create_empty(width, rows + (rows >> 3), false, Image.FORMAT_RGBA8)
	_texture.set_image(_image)


func _drop_changed_figures() -> void:
	for index: int in _figures.keys():
		if _view.battle.client.get_figure_hash(index) != _figures[index].content_hash:
			_figures[index].queue_free()
			_figures.erase(index)


func _upload_selection() -> void:
	var selected := Image.create_empty(256, 256, false, Image.FORMAT_R8)
	for squad: int in _view.battle.selection:
		selected.set_pixel(squad & 255, squad >> 8, Color.RED)
	_ring_material.set_shader_parameter("selected", ImageTexture.create_from_image(selected))
	_ring_material.set_shader_parameter("own_team", _view.battle.standing.get("team", -1))
