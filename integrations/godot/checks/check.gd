extends SceneTree
## The base of a scripted check, which plays the sample through input events as a player would.
## Run one with: godot --path PROJECT --script res://checks/NAME.gd -- ARGUMENTS

var game: SampleGame
var battle: PhalanxBattle
var camera: PhalanxCamera
var hud: PhalanxHud
var arguments := OS.get_cmdline_user_args()

var _failures := 0


func _initialize() -> void:
	await process_frame
	if DisplayServer.get_name() == "headless":
		root.size = Vector2i(1280, 720)
	# Software rendering is slow, so only a picture's own frames are drawn.
	root.disable_3d = true
	game = (load("res://sample/main.tscn") as PackedScene).instantiate()
	root.add_child(game)
	battle = game.battle
	camera = battle.get_node("Camera")
	hud = battle.get_node("Hud")
	await frames(2)
	await run()
	game.free()
	quit(mini(_failures, 1))


func run() -> void:
	await process_frame


func expect(is_true: bool, claim: String) -> bool:
	print("ok      " if is_true else "FAILED  ", claim)
	_failures += int(not is_true)
	return is_true


func frames(count: int) -> void:
	for i: int in count:
		await process_frame


## Waits for a condition, for at most that many frames.
func eventually(claim: String, condition: Callable, limit: int = 900) -> bool:
	while limit > 0 and not condition.call():
		limit -= 1
		await process_frame
	return expect(condition.call(), claim)


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func hold_key(code: Key, is_down: bool, unicode: int = 0) -> void:
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.unicode = unicode
	event.pressed = is_down
	send(event)


func press(code: Key) -> void:
	hold_key(code, true)
	await process_frame
	hold_key(code, false)
	await process_frame


func type(text: String) -> void:
	for letter: String in text:
		for is_down: bool in [true, false]:
			hold_key(letter.to_upper().unicode_at(0) as Key, is_down, letter.unicode_at(0))


func move_mouse(to: Vector2, mask: int = 0) -> void:
	var event := InputEventMouseMotion.new()
	event.position = to
	event.global_position = to
	event.button_mask = mask
	send(event)


func hold_button(button: MouseButton, at: Vector2, is_down: bool) -> void:
	var event := InputEventMouseButton.new()
	event.position = at
	event.global_position = at
	event.button_index = button
	event.pressed = is_down
	send(event)


func drag(button: MouseButton, from: Vector2, to: Vector2) -> void:
	move_mouse(from)
	hold_button(button, from, true)
	await process_frame
	move_mouse(to, 1 << (button - 1))
	await process_frame
	hold_button(button, to, false)
	await process_frame


func click(control: Control) -> void:
	var middle := control.get_global_rect().get_center()
	await drag(MOUSE_BUTTON_LEFT, middle, middle)


func pixel_of(point: Vector3) -> Vector2:
	return camera.unproject_position(battle.on_ground(point))


func is_drawn() -> bool:
	return not battle.frame.is_empty() and battle.standing.art_missing == 0


## The drawn members of the selected squads.
func selected_agents() -> Array:
	return battle.client.get_agents(PhalanxClient.SPRITE).filter(
		func(agent: Dictionary) -> bool:
			return agent.team == battle.standing.team and agent.squad in battle.selection
	)


func say(text: String) -> void:
	await press(KEY_ENTER)
	type(text)
	await press(KEY_ENTER)


func chat_shows(text: String) -> bool:
	return hud.chat.lines.get_children().any(func(line: Label) -> bool: return line.text == text)


## Selects the rearmost squad, draws it up along a line behind the army, and checks its places.
func check_line() -> void:
	expect(camera.focus.distance_to(battle.hero.position) < 30, "the camera is over the army")
	var back := camera.along_ground(Vector2(0, -1))
	var right := camera.along_ground(Vector2.RIGHT)
	await drag(MOUSE_BUTTON_LEFT, Vector2(2, 2), Vector2(root.size) - Vector2(2, 2))
	var squads := battle.client.get_squads().filter(func(one: Dictionary) -> bool: return not one.is_hero)
	expect(battle.selection.size() == squads.size(), "a drag selects all %d squads" % squads.size())
	await press(KEY_H)
	await frames(180)  # They take their places, and a stream's banners catch up.
	squads = battle.client.get_squads().filter(func(one: Dictionary) -> bool: return not one.is_hero)
	squads.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return (a.centre - b.centre).dot(back) > 0)
	var rearmost: Dictionary = squads[0]
	var at := camera.unproject_position(battle.on_ground(rearmost.centre) + Vector3.UP)
	await drag(MOUSE_BUTTON_LEFT, at, at)
	expect(battle.selection == PackedInt32Array([rearmost.squad]), "a click selects one")
	await press(KEY_V)
	at = camera.unproject_position(battle.on_ground(rearmost.centre) + Vector3.UP * 4)
	await drag(MOUSE_BUTTON_LEFT, at, at)
	expect(battle.selection == PackedInt32Array([rearmost.squad]), "and so does one on its banner")

	# A squad gives way to another's goal, so the line is behind where the ally's horse will stand.
	var middle: Vector3 = rearmost.centre + back * 24
	camera.focus = middle
	await frames(2)
	await drag(MOUSE_BUTTON_RIGHT, pixel_of(middle - right * 8), pixel_of(middle + right * 8))
	var is_in_line := func() -> bool:
		var members := selected_agents()
		var low := Vector2.INF
		var high := -Vector2.INF
		for agent: Dictionary in members:
			var offset: Vector3 = agent.position - middle
			low = low.min(Vector2(offset.dot(right), offset.dot(back)))
			high = high.max(Vector2(offset.dot(right), offset.dot(back)))
			if agent.velocity.length() > 0.3:
				return false
		return absf(low.x + 8) < 2 and absf(high.x - 8) < 2 and low.y > -6 and high.y < 8
	for second: int in 30:
		await frames(30)
		if is_in_line.call():
			break
	expect(is_in_line.call(), "a right drag draws %d agents up along its 16 m" % selected_agents().size())


## Runs the hero to the left, and checks that the knight shows it.
func check_hero() -> void:
	await press(KEY_TAB)
	var start: Vector3 = battle.hero.position
	var way := camera.along_ground(Vector2.LEFT)
	var knight: SampleKnight = battle.view.hero.model
	var thigh := knight.skeleton.find_bone("left_thigh")
	var swing := Vector2(INF, -INF)
	hold_key(KEY_A, true)
	for i: int in 75:
		await process_frame
		var pitch := knight.skeleton.get_bone_pose_rotation(thigh).get_euler().x
		swing = Vector2(minf(swing.x, pitch), maxf(swing.y, pitch))
	expect(knight.global_basis.z.dot(way) > 0.8, "the knight faces the way that it runs")
	hold_key(KEY_A, false)
	await frames(30)
	var gone: Vector3 = (battle.hero.position - start).slide(Vector3.UP)
	expect(gone.dot(way) > 6 and gone.normalized().dot(way) > 0.9, "A runs the hero %.1f m left" % gone.dot(way))
	expect(knight.global_position.distance_to(battle.hero.position) < 0.3, "the knight is there")
	var degrees := rad_to_deg(swing.y - swing.x)
	expect(degrees > 40, "its thigh swung through %d degrees" % degrees)
	await press(KEY_4)
	await eventually("4 uses a skill", func() -> bool: return battle.hero.cooldowns[3] > 0, 60)
	var arm := knight.skeleton.find_bone("right_arm")
	var is_raised := func() -> bool: return knight.skeleton.get_bone_pose_rotation(arm).get_angle() > 2
	await eventually("the knight raises its sword for it", is_raised, 30)


func take_picture() -> Image:
	root.disable_3d = false
	await RenderingServer.frame_post_draw
	root.disable_3d = true
	return root.get_texture().get_image()
