class_name PhalanxMasonry
extends Node3D
## The map's walls and gates, and the players' structures, as boxes.
##
## On hills with no gates, wall cells are rocks, as in the viewer.

## How far a box reaches below the ground, so that it stands on a slope.
const FOOTING := 3.0
const TIMBER: PackedStringArray = ["palisade", "gate"]

var material: ShaderMaterial

var _battle: PhalanxBattle
var _wall_height: float
var _changing: MultiMesh
var _gates := []
var _structures := []


func _init(view: PhalanxView, map: Dictionary) -> void:
	_battle = view.battle
	_wall_height = map.wall_height
	material = view.make_material("masonry.gdshader")
	_changing = _add_blocks(BoxMesh.new())
	var cells: PackedByteArray = map.walls
	var columns: int = map.columns
	var diagonal := Vector3(map.cell_size, 0, -map.cell_size)
	var is_wild: bool = not map.heights.is_empty() and _battle.client.get_gates().is_empty()
	var walls := _add_blocks(_make_rock() if is_wild else BoxMesh.new())
	walls.instance_count = cells.count(1)
	var cell := -1
	for i: int in walls.instance_count:
		cell = cells.find(1, cell + 1)
		@warning_ignore("integer_division")
		var corner := Vector3(cell % columns, 0, cell / columns) * diagonal
		var height := _wall_height * (0.55 + 0.45 * absf(sin(cell * cell)) if is_wild else 1.0)
		_place(walls, i, corner, corner + diagonal, height, Color(-1, 1, 0, float(is_wild)))


func refresh() -> void:
	var gates := _battle.client.get_gates()
	var structures := _battle.client.get_structures()
	if gates == _gates and structures == _structures:
		return
	_gates = gates
	_structures = structures
	PhalanxView.show_instances(_changing, gates.size() + structures.size())
	var count := 0
	for gate: Dictionary in gates:
		if not gate.open:
			_place(_changing, count, gate.from, gate.to, _wall_height * 0.9, Color(-1, 1, 1, 0))
			count += 1
	for structure: Dictionary in structures:
		var is_rising: bool = structure.flags & PhalanxClient.RISING != 0
		var is_timber := is_rising or _battle.client.get_name("structures", structure.type) in TIMBER
		var height: float = structure.height * (maxf(structure.health, 0.2) if is_rising else 1.0)
		if structure.flags & PhalanxClient.OPEN:
			height = 0.1
		var health: float = 1.0 if is_rising else structure.health
		var state := Color(structure.team, health, float(is_timber), 0)
		_place(_changing, count, structure.from, structure.to, height, state)
		count += 1
	_changing.visible_instance_count = count


func _add_blocks(mesh: Mesh) -> MultiMesh:
	return PhalanxView.add_multimesh(self, mesh, material, true, true).multimesh


static func _make_rock() -> Mesh:
	var rock := SphereMesh.new()
	rock.radius = 0.85
	rock.radial_segments = 5
	rock.rings = 4
	return rock


func _place(
	boxes: MultiMesh, index: int, from: Vector3, to: Vector3, height: float, state: Color
) -> void:
	var size := (to - from).abs().max(Vector3(0.3, height + FOOTING, 0.3))
	var centre := _battle.on_ground((from + to) / 2) + Vector3.UP * (height - FOOTING) / 2
	var turn := Basis(Vector3.UP, index * state.a)  # Only rocks are turned.
	boxes.set_instance_transform(index, Transform3D(turn * Basis.from_scale(size), centre))
	boxes.set_instance_custom_data(index, state)
