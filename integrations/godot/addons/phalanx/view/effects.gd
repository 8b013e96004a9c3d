class_name PhalanxEffects
extends Node3D
## Projectiles and blasts.

const BLAST_SECONDS := 0.5
const TRANSFORM_FLOATS := 12

## How many projectiles the last frame drew.
var projectile_count := 0

var _battle: PhalanxBattle
var _projectiles: Array[MultiMesh] = []
var _blasts: MultiMesh


func _init(battle: PhalanxBattle) -> void:
	_battle = battle
	while battle.client.get_name("projectiles", _projectiles.size()):
		_add_projectile(battle.client.get_name("projectiles", _projectiles.size()))
	var ring := TorusMesh.new()
	ring.inner_radius = 0.9
	ring.rings = 32
	ring.ring_segments = 4
	_blasts = PhalanxView.add_multimesh(self, ring, _plain(Color(1, 0.75, 0.4)), false).multimesh


## The MultiMesh of a row of "projectiles". Give it a mesh of your own, which flies along +X.
func projectiles_of(row: int) -> MultiMesh:
	return _projectiles[row]


func update() -> void:
	projectile_count = 0
	for row: int in _projectiles.size():
		var buffer := _battle.client.get_projectiles(row)
		@warning_ignore("integer_division")
		var count := buffer.size() / TRANSFORM_FLOATS
		PhalanxView.show_instances(_projectiles[row], count)
		if count > 0:
			buffer.resize(_projectiles[row].instance_count * TRANSFORM_FLOATS)
			_projectiles[row].buffer = buffer
		projectile_count += count

	var rings: Array[Transform3D] = []
	for cue: Dictionary in _battle.client.get_cues():
		var age: float = (_battle.frame.seconds - cue.began) / BLAST_SECONDS
		if cue.kind == PhalanxClient.CUE_BLAST and age > 0 and age < 1:
			var radius: float = cue.radius * sqrt(age)
			var size := Vector3(radius, 4 * (1 - age), radius)
			rings.append(Transform3D(Basis.from_scale(size), cue.position + Vector3.UP * 0.3))
	PhalanxView.show_instances(_blasts, rings.size())
	for i: int in rings.size():
		_blasts.set_instance_transform(i, rings[i])


# Content gives a projectile no looks, so the standard ones go by name, and any other is an arrow.
func _add_projectile(id: String) -> void:
	var mesh: PrimitiveMesh
	if id in ["fire_bolt", "boulder"]:
		var ball := SphereMesh.new()
		ball.radius = 0.45 if id == "boulder" else 0.22
		ball.height = ball.radius * 2
		ball.radial_segments = 8
		ball.rings = 4
		mesh = ball
	else:
		var shaft := BoxMesh.new()
		shaft.size = Vector3(0.9, 0.045, 0.045)
		mesh = shaft
	var colours := {"fire_bolt": Color(1, 0.6, 0.15), "boulder": Color(0.35, 0.33, 0.3)}
	mesh.material = _plain(colours.get(id, Color(0.85, 0.78, 0.6)))
	_projectiles.append(PhalanxView.add_multimesh(self, mesh, null, false).multimesh)


static func _plain(colour: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return material
