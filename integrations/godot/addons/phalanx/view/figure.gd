class_name PhalanxFigure
extends Node3D
## A figure's meshes and textures on the graphics card, with a MultiMesh for each level of detail.

const VERTEX_BYTES := 12
const ANIMATION_WIDTH := 8192
const SHEET_SIDE := 768

var content_hash: int

var _levels: Array[MultiMeshInstance3D] = []


func _init(view: PhalanxView, figure: Dictionary, instances: Texture2D) -> void:
	content_hash = figure.hash
	var sprites := view.make_material("sprite.gdshader")
	sprites.set_shader_parameter("instances", instances)
	sprites.set_shader_parameter("sheet", _mipmapped(SHEET_SIDE, SHEET_SIDE, figure.sprites))
	sprites.set_shader_parameter("centre", figure.sprite_centre)
	sprites.set_shader_parameter("side", figure.sprite_side)
	_levels.append(PhalanxView.add_multimesh(self, QuadMesh.new(), sprites, false))

	var uniforms := {"instances": instances, "animation": _animation(figure.texels)}
	if figure.colours:
		uniforms.colours = _mipmapped(figure.colours_width, figure.colours_height, figure.colours)
	for key: String in ["low", "extent", "vertex_count"]:
		uniforms[key] = figure[key]
	var arrays := _vertex_arrays(figure.vertices, figure.vertex_count)
	for level: int in [PhalanxClient.FAR, PhalanxClient.MIDDLE, PhalanxClient.NEAR]:
		var material := view.make_material("agent.gdshader")
		for key: String in uniforms:
			material.set_shader_parameter(key, uniforms[key])
		arrays[Mesh.ARRAY_INDEX] = _clockwise(figure.indices[level])
		var mesh := ArrayMesh.new()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		_levels.append(PhalanxView.add_multimesh(self, mesh, material, true))


## Draws a run of the instance texture at one level.
func show_batch(level: int, first: int, count: int) -> MultiMeshInstance3D:
	var node := _levels[level]
	(node.material_override as ShaderMaterial).set_shader_parameter("first_instance", first)
	PhalanxView.show_instances(node.multimesh, count)
	return node


static func _animation(texels: PackedByteArray) -> ImageTexture:
	var rows := ceili(texels.size() / (ANIMATION_WIDTH * 4.0))
	texels.resize(rows * ANIMATION_WIDTH * 4)
	var image := Image.create_from_data(ANIMATION_WIDTH, rows, false, Image.FORMAT_RGBA8, texels)
	return ImageTexture.create_from_image(image)


static func _mipmapped(width: int, height: int, pixels: PackedByteArray) -> ImageTexture:
	var image := Image.create_from_data(width, height, false, Image.FORMAT_RGBA8, pixels)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


# Positions and normals come from the animation texture, at the vertex's number in UV2.
static func _vertex_arrays(bytes: PackedByteArray, count: int) -> Array:
	var positions := PackedVector3Array()
	positions.resize(count)
	var normals := positions.duplicate()
	normals.fill(Vector3.UP)
	var uvs := PackedVector2Array()
	var numbers := PackedVector2Array()
	var colours := PackedColorArray()
	for i: int in count:
		var at := i * VERTEX_BYTES
		uvs.append(Vector2(bytes.decode_u16(at), bytes.decode_u16(at + 2)) / 65535)
		numbers.append(Vector2(i & 1023, i >> 10))
		var packed := (bytes[at + 7] & 1) | (bytes[at + 8] & 2) | (bytes[at + 9] & 252)
		# Godot truncates a colour to bytes.
		colours.append(Color(bytes[at + 4], bytes[at + 5], bytes[at + 6], packed + 0.25) / 255)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = positions
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_TEX_UV] = uvs
	arrays[Mesh.ARRAY_TEX_UV2] = numbers
	arrays[Mesh.ARRAY_COLOR] = colours
	return arrays


static func _clockwise(bytes: PackedByteArray) -> PackedInt32Array:
	var indices := bytes.to_int32_array()
	indices.reverse()
	return indices
