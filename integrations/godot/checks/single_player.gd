extends "check.gd"
## Plays from the menu, and then scrubs the replay of that match. It needs --fixed-fps 30.


func run() -> void:
	await click(game.menu.play_button)
	if not await eventually("Play starts a battle", is_drawn):
		return
	await frames(30)
	expect(battle.view.crowd.count >= 500, "it draws %d agents" % battle.view.crowd.count)
	expect(battle.client.get_fog().has(0), "there is fog")
	await check_line()
	await check_hero()
	await say("[b]wasd[/b]")
	await eventually("chat keeps markup as text", chat_shows.bind("player: [b]wasd[/b]"), 60)
	await press(KEY_P)
	await frames(10)
	var paused := battle.host.get_standing()
	await frames(10)
	expect(paused.phase == PhalanxClient.PAUSED and battle.host.get_standing() == paused, "P pauses")
	await press(KEY_P)
	await frames(30)
	await press(KEY_ESCAPE)
	expect(game.menu.visible and not battle.is_started, "Escape goes back to the menu")
	await _check_replay(paused.tick, paused.hash)
	await _check_building()
	await _check_cutscene()
	await _check_ending()
	await _check_mistakes()


func _check_replay(tick: int, tick_hash: int) -> void:
	await click(game.menu.watch_button)
	if not await eventually("Watch opens its replay", is_drawn):
		return
	await frames(10)
	var bar := hud.replay_bar
	await click(bar.pause_button)
	var track := bar.slider.get_global_rect()
	for share: float in [0.8, 0.25]:
		await drag(MOUSE_BUTTON_LEFT, track.get_center(), track.position + track.size * Vector2(share, 0.5))
		await frames(2)
		var reached: float = battle.standing.tick / bar.slider.max_value
		expect(absf(reached - share) < 0.03, "a drag to %.2f scrubs to %.2f" % [share, reached])
	battle.client.replay_seek(tick)
	expect(battle.client.replay_get_standing().hash == tick_hash, "tick %d has the host's hash" % tick)
	await frames(1)
	expect(battle.client.get_fog().is_empty(), "it has no fog")
	await click(bar.fog_button)
	await frames(2)
	expect(battle.client.get_fog().has(0), "until a player's is chosen")
	await press(KEY_ESCAPE)


func _play(scenario: String) -> void:
	await press(KEY_ESCAPE)
	game.menu.scenarios.select(PhalanxBuildFolder.scenarios_of(battle.build).find(scenario))
	await click(game.menu.play_button)
	await eventually(scenario + " starts", is_drawn)
	await frames(30)


func _check_building() -> void:
	await _play("horde")
	expect(battle.client.get_name("slots", battle.standing.slot) == "blue-1", "the player defends")
	var site := camera.focus + Vector3(15, 0, 0)
	for button: Button in hud.action_panel.get_children():
		if button.text.begins_with("Tower"):
			await click(button)
	await drag(MOUSE_BUTTON_LEFT, pixel_of(site), pixel_of(site))
	var is_there := func(one: Dictionary) -> bool: return site.distance_to((one.from + one.to) / 2) < 3
	var is_built := func() -> bool: return battle.client.get_structures().any(is_there)
	await eventually("two clicks place a tower", is_built, 90)
	expect(battle.save("user://saved.phr") and battle.play({"load": "user://saved.phr"}), "it saves and loads")
	await eventually("and the tower is still there", is_built, 90)


func _check_cutscene() -> void:
	await _play("siege")
	expect(camera.position.distance_to(battle.frame.camera_from) < 2, "a cutscene has the camera")
	await press(KEY_BACKSPACE)
	await eventually("Backspace skips it", func() -> bool: return battle.frame.camera_fov == 0, 60)


func _check_ending() -> void:
	await _play("demo")
	var winners: Array[int] = []
	battle.finished.connect(winners.append)
	await press(KEY_V)
	await press(KEY_G)
	await eventually("arrows fly", func() -> bool: return battle.view.effects.projectile_count > 0)
	battle.host.set_speed(8)
	await eventually("red wins", func() -> bool: return winners == [0])
	await frames(30)
	expect(battle.view.crowd.count > 0 and winners.size() == 1, "the field stays in view")
	await press(KEY_ESCAPE)


func _check_mistakes() -> void:
	game.menu.replay.text = "res://addons/phalanx/standard_build/manifest.json"
	await click(game.menu.watch_button)
	expect(game.menu.visible and game.menu.error.text != "", "not a replay: " + game.menu.error.text)
	expect(not battle.play({"recrod": ""}) and "recrod" in game.menu.error.text, game.menu.error.text)
	battle.scenario = "nowhere"
	expect(not battle.play() and "nowhere" in game.menu.error.text, game.menu.error.text)
	battle.build = "res://sample"
	expect(not battle.play() and "manifest" in game.menu.error.text, game.menu.error.text)
	var client := PhalanxClient.new()
	expect(not client.poll() and client.get_squads().is_empty(), "unopened: " + client.get_error())
	expect(not client.give_token([1, 2]), client.get_error())
	expect(not client.order("move", {"x": Vector2.ONE}), client.get_error())
	expect(not PhalanxHost.new().join(null, {}, {}), client.get_error())
