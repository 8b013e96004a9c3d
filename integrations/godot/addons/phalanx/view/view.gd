class_name PhalanxView
extends Node3D
## All that is drawn of one match. A [PhalanxBattle] makes it at the start, and frees it on leaving.

const SHADERS := "../shaders/"
## The shaders place agents, so Godot cannot cull them. The library does.
const EVERYWHERE := AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)
## Seconds between readings of the banners and the structures.
const REFRESH_SECONDS := 0.25

var battle: PhalanxBattle
var crowd: PhalanxCrowd
var ground: PhalanxGround
var masonry: PhalanxMasonry
var banners: PhalanxBanners
var effects: PhalanxEffects
## The player's hero, if the battle has a [member PhalanxBattle.hero_scene].
var hero: PhalanxCharacter

var _team_colours := PackedVector3Array()
var _map_version := -1
var _fog_version := -1
var _since_refresh := REFRESH_SECONDS
var _are_banners_read := false


func _init(shown: PhalanxBattle) -> void:
	battle = shown
	top_level = true
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	_load_map(battle.client.get_map())


func update(delta: float) -> void:
	_since_refresh += delta
	if _are_banners_read:
		_are_banners_read = false
		_since_refresh = 0
		banners.place_all()
	elif _since_refresh >= REFRESH_SECONDS:
		var map := battle.client.get_map()
		if map.version != _map_version:
			_load_map(map)
		masonry.refresh()
		banners.read()
		_are_banners_read = true
	banners.set_lag(maxf(1 - _since_refresh / REFRESH_SECONDS, 0))
	if battle.frame.fog_version != _fog_version:
		_upload_fog()
	if hero and battle.hero:
		hero.agent = battle.hero.agent
	var replaced := PackedInt64Array()
	for child: Node in get_children():
		var character := child as PhalanxCharacter
		if character and character.follow(battle.client):
			replaced.append(character.agent)
	crowd.update(replaced)
	effects.update()


## A material with one of the add-on's shaders, which knows the teams' colours.
func make_material(shader_name: String) -> ShaderMaterial:
	var script: Script = get_script()
	var material := ShaderMaterial.new()
	material.shader = load(script.resource_path.get_base_dir().path_join(SHADERS + shader_name))
	material.set_shader_parameter("team_colours", _team_colours)
	return material


## Adds an empty MultiMesh under a node.
static func add_multimesh(
	parent: Node, mesh: Mesh, material: Material, has_shadows: bool, has_custom_data: bool = false
) -> MultiMeshInstance3D:
	var node := MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.use_custom_data = has_custom_data
	node.multimesh.custom_aabb = EVERYWHERE
	node.multimesh.mesh = mesh
	node.material_override = material
	if not has_shadows:
		node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	parent.add_child(node)
	return node


## Shows that many instances. The room for them only grows, which loses their data.
static func show_instances(multimesh: MultiMesh, count: int) -> void:
	if count > multimesh.instance_count:
		multimesh.instance_count = nearest_po2(count)
		# A renderer may make no buffer until something is written.
		multimesh.set_instance_transform(0, Transform3D.IDENTITY)
	multimesh.visible_instance_count = count


func _load_map(map: Dictionary) -> void:
	for part: Node in [crowd, ground, masonry, banners, effects, hero]:
		if part:
			part.queue_free()
	_map_version = map.version
	_fog_version = -1
	battle.map_size = Vector2(map.columns, map.rows) * map.cell_size
	_team_colours = PackedVector3Array()
	for team: Dictionary in battle.client.get_teams():
		var colour: Color = team.colour
		_team_colours.append(Vector3(colour.r, colour.g, colour.b))
	_team_colours.resize(16)
	crowd = PhalanxCrowd.new(self)
	ground = PhalanxGround.new(self, map)
	masonry = PhalanxMasonry.new(self, map)
	banners = PhalanxBanners.new(self)
	effects = PhalanxEffects.new(battle)
	hero = PhalanxCharacter.new(battle.hero_scene.instantiate()) if battle.hero_scene else null
	for part: Node in [crowd, ground, masonry, banners, effects, hero]:
		if part:
			add_child(part)


func _upload_fog() -> void:
	var frame := battle.frame
	_fog_version = frame.fog_version
	var seen := battle.client.get_fog()
	var size := Vector2i(frame.fog_columns, frame.fog_rows)
	var texture: ImageTexture = null
	if seen:
		var image := Image.create_from_data(size.x, size.y, false, Image.FORMAT_R8, seen)
		texture = ground.material.get_shader_parameter("fog")
		if texture and Vector2i(texture.get_size()) == size:
			texture.update(image)
			return
		texture = ImageTexture.create_from_image(image)
	for material: ShaderMaterial in [ground.material, masonry.material]:
		material.set_shader_parameter("fog", texture)
		material.set_shader_parameter("fog_span", Vector2(size) * frame.fog_square if seen else Vector2.ONE)
