class_name PhalanxGround
extends Node3D
## The land, as tiles of one flat grid that the shader raises.

const TILE_CELLS := 64
const OUTSKIRTS := 6000.0

var material: ShaderMaterial


func _init(view: PhalanxView, map: Dictionary) -> void:
	var span := view.battle.map_size
	var cells := Vector2i(map.columns, map.rows)
	material = view.make_material("ground.gdshader")
	material.set_shader_parameter("map_span", span)
	material.set_shader_parameter("outskirts", OUTSKIRTS)
	material.set_shader_parameter("paint", _paint(view.battle.client, cells))
	var heights: PackedFloat32Array = map.heights
	if heights.is_empty():
		heights = [0]
		cells = Vector2i.ONE
	var bytes := heights.to_byte_array()
	var image := Image.create_from_data(cells.x, cells.y, false, Image.FORMAT_RF, bytes)
	material.set_shader_parameter("heights", ImageTexture.create_from_image(image))
	heights.sort()
	_add_tiles(cells, span / Vector2(cells), heights[0], heights[-1])


# The grid starts two cells outside the map, and the shader sends its outermost vertices far away.
func _add_tiles(cells: Vector2i, cell_span: Vector2, lowest: float, highest: float) -> void:
	var side := mini(TILE_CELLS, maxi(cells.x, cells.y) + 3)
	var mesh := PlaneMesh.new()
	mesh.size = cell_span * side
	mesh.subdivide_width = side - 1
	mesh.subdivide_depth = side - 1
	var low := Vector3(-mesh.size.x / 2, lowest, -mesh.size.y / 2)
	mesh.custom_aabb = AABB(low, Vector3(mesh.size.x, highest - lowest + 1, mesh.size.y))
	for row: int in range(-2, cells.y + 1, side):
		for column: int in range(-2, cells.x + 1, side):
			var tile := MeshInstance3D.new()
			var centre := (Vector2(column, row) + Vector2.ONE * (side + 1) / 2) * cell_span
			tile.position = Vector3(centre.x, 0, -centre.y)
			tile.mesh = mesh
			tile.material_override = material
			tile.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
			if mini(row, column) < 0 or row + side > cells.y or column + side > cells.x:
				tile.extra_cull_margin = OUTSKIRTS
			add_child(tile)


# Each kind of ground in its colour, or null if nothing is painted.
static func _paint(client: PhalanxClient, cells: Vector2i) -> ImageTexture:
	var kinds := client.get_ground()
	if kinds.is_empty():
		return null
	var palette: PackedInt32Array = [0]
	while client.get_name("terrain", palette.size() - 1):
		var colour := client.get_cell("terrain", palette.size() - 1, "colour")
		palette.append(int(colour[0]) | int(colour[1]) << 8 | int(colour[2]) << 16 | -0x1000000)
	var pixels := PackedInt32Array()
	for kind: int in kinds:
		pixels.append(palette[kind])
	var bytes := pixels.to_byte_array()
	var image := Image.create_from_data(cells.x, cells.y, false, Image.FORMAT_RGBA8, bytes)
	return ImageTexture.create_from_image(image)
