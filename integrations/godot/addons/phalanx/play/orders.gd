class_name PhalanxOrders
extends RefCounted
## Gives orders to a battle's selection, in Godot's axes.
##
## A command takes a run of consecutive squads, so a selection needs one for each run. Each method
## is false if the library refused one, and then [method PhalanxClient.get_error] says why.

var _battle: PhalanxBattle


class Run:
	var first: int
	var count := 0
	var alive := 0
	var centre := Vector3.ZERO


func _init(battle: PhalanxBattle) -> void:
	_battle = battle


## Any command that takes squads, such as [code]give("stance", {"stance": 2})[/code].
func give(command: String, arguments: Dictionary = {}) -> bool:
	var is_sent := true
	for run: Run in _runs():
		is_sent = _send(run, command, arguments) and is_sent
	return is_sent


## "move", "attack", "fall_back" or "patrol". The runs keep their places around the point.
func send_to(command: String, point: Vector3, queue: bool = false) -> bool:
	var runs := _runs()
	var centre := Vector3.ZERO
	for run: Run in runs:
		centre += run.centre / runs.size()
	var is_sent := true
	for run: Run in runs:
		var goal := _within_map(point + run.centre - centre)
		is_sent = _send(run, command, {"x": goal.x, "y": goal.y, "queue": queue}) and is_sent
	return is_sent


## Draws the selection up along a line. Each run has a stretch in proportion to its strength.
func form(left: Vector3, right: Vector3, queue: bool = false) -> bool:
	var runs := _runs()
	runs.sort_custom(func(a: Run, b: Run) -> bool: return (b.centre - a.centre).dot(right - left) > 0)
	var total := 0.0
	for run: Run in runs:
		total += run.alive
	var placed := 0
	var is_sent := true
	for run: Run in runs:
		var from := _within_map(left.lerp(right, placed / total))
		placed += run.alive
		var to := _within_map(left.lerp(right, placed / total))
		var line := {"x": from.x, "y": from.y, "to_x": to.x, "to_y": to.y, "queue": queue}
		is_sent = _send(run, "form", line) and is_sent
	return is_sent


func _send(run: Run, command: String, arguments: Dictionary) -> bool:
	return _battle.client.order(command, arguments.merged({"squad": run.first, "count": run.count}))


func _within_map(point: Vector3) -> Vector2:
	return Vector2(point.x, -point.z).clamp(Vector2.ZERO, _battle.map_size - Vector2.ONE * 0.01)


func _runs() -> Array[Run]:
	var living: Dictionary[int, Dictionary] = {}
	for squad: Dictionary in _battle.client.get_squads():
		living[squad.squad] = squad
	var runs: Array[Run] = []
	for number: int in _battle.selection:
		if not living.has(number):
			continue
		if runs.is_empty() or runs[-1].first + runs[-1].count != number:
			runs.append(Run.new())
			runs[-1].first = number
		var run := runs[-1]
		run.count += 1
		run.alive += living[number].alive
		run.centre = run.centre.lerp(living[number].centre, 1.0 / run.count)
	return runs
