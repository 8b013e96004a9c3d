extends "check.gd"
## Joins a server that waits for two players. Its arguments are the address and the mode.


func run() -> void:
	var mode := arguments[1]
	game.menu.address.text = arguments[0]
	game.menu.player_name.text = "[i]ada"
	if mode == "lockstep":
		await click(game.menu.lockstep)
	await click(game.menu.join_button)
	if not await eventually("Join opens the lobby", func() -> bool: return hud.lobby.visible):
		return
	expect(battle.standing.lockstep == int(mode == "lockstep"), "the client is " + mode)
	await frames(10)
	await click(hud.lobby.ready_button)
	await eventually("it shows Ready", func() -> bool: return "[i]ada   ready" in hud.lobby.roster.text)

	# It stands in a viewport with no camera, and so draws nothing.
	var elsewhere := SubViewport.new()
	var other := PhalanxBattle.new()
	other.player_name = "bob"
	elsewhere.own_world_3d = true
	elsewhere.add_child(other)
	game.add_child(elsewhere)
	other.join(arguments[0])
	await eventually("a second player ends the lobby", func() -> bool: return not hud.lobby.visible)
	await eventually("it starts to play", func() -> bool: return other.is_started)
	expect(other.client.say(PhalanxClient.TO_ALL, "[color=red]hello"), "and may chat")
	await eventually("its chat comes as text", chat_shows.bind("bob: [color=red]hello"))
	other.leave()
	await eventually("the art comes", is_drawn)
	await frames(30)
	await check_line()
	await check_hero()
	var standing := battle.standing
	var is_checked: bool = mode != "lockstep" or standing.hashes_checked > 0
	expect(is_checked and standing.desyncs == 0, "%d hashes checked, and no desync" % standing.hashes_checked)
	await press(KEY_ESCAPE)
	battle.join(arguments[0], {"slot": "nowhere"})
	await eventually("a refusal reaches the menu", func() -> bool: return "nowhere" in game.menu.error.text)
