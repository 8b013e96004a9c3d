class_name SampleKnight
extends Node3D
## An ordinary skinned character: a Skeleton3D, a mesh and an AnimationPlayer. It is made by code
## only so that the sample needs no model file. An imported scene serves in the same way.

## Each bone's parent, and its joint at rest. The knight faces +Z, so its right is -X.
const BONES: Dictionary[String, Array] = {
	"hips": ["", Vector3(0, 1.12, 0)],
	"chest": ["hips", Vector3(0, 1.25, 0)],
	"head": ["chest", Vector3(0, 1.85, 0)],
	"cape": ["chest", Vector3(0, 1.8, -0.2)],
	"right_arm": ["chest", Vector3(-0.36, 1.72, 0)],
	"right_forearm": ["right_arm", Vector3(-0.36, 1.38, 0)],
	"left_arm": ["chest", Vector3(0.36, 1.72, 0)],
	"left_forearm": ["left_arm", Vector3(0.36, 1.38, 0)],
	"right_thigh": ["hips", Vector3(-0.14, 1.08, 0)],
	"right_shin": ["right_thigh", Vector3(-0.14, 0.58, 0)],
	"left_thigh": ["hips", Vector3(0.14, 1.08, 0)],
	"left_shin": ["left_thigh", Vector3(0.14, 0.58, 0)],
}
const GOLD := Color(0.85, 0.66, 0.22)
const STEEL := Color(0.72, 0.75, 0.8)
const LEATHER := Color(0.2, 0.14, 0.1)

var skeleton := Skeleton3D.new()

var _cloth := StandardMaterial3D.new()


func _init() -> void:
	skeleton.name = "Skeleton"
	add_child(skeleton)
	for bone: String in BONES:
		var index := skeleton.add_bone(bone)
		var parent: String = BONES[bone][0]
		var offset: Vector3 = BONES[bone][1] - (BONES[parent][1] if parent else Vector3.ZERO)
		skeleton.set_bone_parent(index, skeleton.find_bone(parent))
		skeleton.set_bone_rest(index, Transform3D(Basis.IDENTITY, offset))
	skeleton.reset_bone_poses()
	var body := MeshInstance3D.new()
	body.mesh = _make_mesh()
	body.skin = skeleton.create_skin_from_rest_transforms()
	body.skeleton = ^".."
	skeleton.add_child(body)
	var player := AnimationPlayer.new()
	player.add_animation_library(&"", SampleKnightClips.make_library(skeleton))
	add_child(player)


func set_team_colour(colour: Color) -> void:
	_cloth.albedo_color = colour


func _make_mesh() -> ArrayMesh:
	var metal := StandardMaterial3D.new()
	metal.vertex_color_use_as_albedo = true
	metal.vertex_color_is_srgb = true
	metal.roughness = 0.4
	var armour := _begin(metal)
	_add(armour, "chest", _limb(0.28, 0.19, 0.6), Vector3(0, 0.28, 0), GOLD)
	_add(armour, "head", _ball(0.17), Vector3(0, 0.15, 0), GOLD)
	_add(armour, "head", _box(0.2, 0.05, 0.1), Vector3(0, 0.15, 0.13), LEATHER)
	for side: String in ["left_", "right_"]:
		_add(armour, side + "arm", _ball(0.15), Vector3.ZERO, GOLD)
		_add(armour, side + "arm", _limb(0.085, 0.075, 0.36), Vector3(0, -0.18, 0), STEEL)
		_add(armour, side + "forearm", _limb(0.085, 0.065, 0.36), Vector3(0, -0.16, 0), GOLD)
		_add(armour, side + "thigh", _limb(0.12, 0.095, 0.5), Vector3(0, -0.25, 0), STEEL)
		_add(armour, side + "shin", _ball(0.11), Vector3.ZERO, GOLD)
		_add(armour, side + "shin", _limb(0.1, 0.075, 0.5), Vector3(0, -0.25, 0), GOLD)
		_add(armour, side + "shin", _box(0.15, 0.1, 0.3), Vector3(0, -0.53, 0.06), LEATHER)
	_add(armour, "right_forearm", _box(0.05, 0.32, 0.05), Vector3(0, -0.34, 0.12), GOLD)
	_add(armour, "right_forearm", _box(0.03, 0.11, 1.5), Vector3(0, -0.34, 0.6), STEEL)
	var cloth := _begin(_cloth)
	_add(cloth, "hips", _limb(0.2, 0.3, 0.42), Vector3(0, -0.06, 0), Color.WHITE)
	_add(cloth, "head", _box(0.06, 0.2, 0.42), Vector3(0, 0.36, -0.05), Color.WHITE)
	_add(cloth, "cape", _box(0.6, 1.15, 0.03), Vector3(0, -0.57, -0.08), Color.WHITE)
	return cloth.commit(armour.commit())


# Adds a shape, at an offset from a bone's joint, and binds it to that bone.
func _add(surface: SurfaceTool, bone: String, shape: Mesh, offset: Vector3, colour: Color) -> void:
	var arrays := shape.surface_get_arrays(0)
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		surface.set_color(colour)
		surface.set_bones([skeleton.find_bone(bone), 0, 0, 0])
		surface.set_weights([1, 0, 0, 0])
		surface.set_normal(arrays[Mesh.ARRAY_NORMAL][index])
		surface.add_vertex(arrays[Mesh.ARRAY_VERTEX][index] + BONES[bone][1] + offset)


static func _begin(material: Material) -> SurfaceTool:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_material(material)
	return surface


static func _limb(top: float, bottom: float, length: float) -> Mesh:
	var mesh := CylinderMesh.new()
	mesh.top_radius = top
	mesh.bottom_radius = bottom
	mesh.height = length
	mesh.radial_segments = 10
	mesh.rings = 0
	return mesh


static func _ball(radius: float) -> Mesh:
	var mesh := SphereMesh.new()
	mesh.radius = radius
	mesh.height = radius * 2
	mesh.radial_segments = 10
	mesh.rings = 5
	return mesh


static func _box(width: float, height: float, depth: float) -> Mesh:
	var mesh := BoxMesh.new()
	mesh.size = Vector3(width, height, depth)
	return mesh
