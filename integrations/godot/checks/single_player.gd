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


func _check_mistakes() -> void:
	game.menu.replay.text = "res://addons/phalanx/standard_build/manifest.json"
	await click(game.menu.watch_button)
	expect(game.menu.visible and game.menu.error.text != "", "not a replay: " + game.menu.error.text)
	battle.scenario = "nowhere"
	expect(not battle.play() and "nowhere" in game.menu.error.text, game.menu.error.text)
	battle.build = "res://sample"
	expect(not battle.play() and "manifest" in game.menu.error.text, game.menu.error.text)
	var client := PhalanxClient.new()
	expect(not client.poll() and client.get_squads().is_empty(), "unopened: " + client.get_error())
	expect(not client.give_token([1, 2]), client.get_error())
	expect(not client.order("move", {"x": Vector2.ONE}), client.get_error())
	expect(not PhalanxHost.new().join(null, {}, {}), client.get_error())
