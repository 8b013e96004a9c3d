extends "check.gd"
## Photographs a replay. Its arguments are the replay, and then for each picture a file, a tick, the
## viewer's --camera and the slot whose fog to show, or -1.


func run() -> void:
	game.menu.visible = not battle.watch(arguments[0])
	battle.client.replay_set_speed(0)
	if not await eventually("the replay opens", is_drawn):
		return
	for i: int in range(1, arguments.size(), 4):
		var numbers := arguments[i + 2].split_floats(",")
		battle.client.replay_seek(int(arguments[i + 1]))
		battle.client.replay_set_fog(int(arguments[i + 3]))
		camera.focus = Vector3(numbers[0], 0, -numbers[1])
		camera.distance = numbers[2]
		camera.yaw = numbers[3]
		camera.pitch = numbers[4]
		await frames(20)
		var with_agents := await take_picture()
		expect(with_agents.save_png(arguments[i]) == OK, "saved " + arguments[i])
		battle.view.crowd.hide()
		var change: float = with_agents.compute_image_metrics(await take_picture(), false).mean
		battle.view.crowd.show()
		expect(change > 0.1, "its %d agents change the picture by %.2f" % [battle.view.crowd.count, change])
