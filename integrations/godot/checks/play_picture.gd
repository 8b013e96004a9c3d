extends "check.gd"
## Photographs the menu, a selected army, the knight and a lobby. Its argument is a folder.


func run() -> void:
	await _photograph("menu")
	await click(game.menu.play_button)
	if not await eventually("Play starts a battle", is_drawn):
		return
	await frames(30)
	await press(KEY_V)
	await say("Forward!")
	await frames(10)
	await _photograph("army")
	await press(KEY_TAB)
	camera.pitch = 22
	camera.distance = 11
	hold_key(KEY_A, true)
	await frames(27)
	await _photograph("knight")
	hold_key(KEY_A, false)
	battle.scenario = "horde"
	game.menu.visible = not battle.play({"min_players": 2})
	await frames(60)
	await _photograph("lobby")


func _photograph(subject: String) -> void:
	var path := arguments[0].path_join(subject + ".png")
	expect((await take_picture()).save_png(path) == OK, "saved " + path)
