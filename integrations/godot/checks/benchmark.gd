extends "check.gd"
## Times the add-on's frames with a whole army in view. Its arguments are a replay and its build.
## It needs --fixed-fps 60 and a real renderer, so that the uploads count, and it draws nothing.

const FRAMES := 300


func run() -> void:
	battle.build = arguments[1]
	game.menu.visible = not battle.watch(arguments[0])
	battle.client.replay_set_speed(0)
	if not await eventually("the replay opens", is_drawn):
		return
	RenderingServer.render_loop_enabled = false
	var first: int = battle.client.replay_get_standing().last_tick - (FRAMES >> 1)
	battle.client.replay_seek(first)
	camera.yaw = 0
	camera.distance = battle.map_size.y * 0.9
	await frames(30)
	battle.set_process(false)
	hud.set_process(false)
	var whole := PackedFloat32Array()
	for i: int in FRAMES:
		# The simulation is not the add-on's work, but it leaves the caches cold, as in a game.
		if i % 2 == 0:
			battle.client.replay_seek(first + (i >> 1) + 1)
		var start := _thread_microseconds()
		battle._process(1.0 / 60)
		hud._process(1.0 / 60)
		whole.append((_thread_microseconds() - start) / 1000.0)
		await process_frame
	whole.sort()
	var counts := [battle.view.crowd.count, battle.view.effects.projectile_count, battle.client.get_banners().size()]
	print("%d agents, %d projectiles and %d banners" % counts)
	var times := [whole[FRAMES >> 1], whole[int(FRAMES * 0.9)], whole[int(FRAMES * 0.99)]]
	print("CPU ms a frame: median %.2f, 90th percentile %.2f, 99th %.2f" % times)


# Linux's count of this thread's processor time, which other programs' load does not add to. It is
# brought up to date when the thread sleeps.
func _thread_microseconds() -> float:
	OS.delay_usec(1)
	var file := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return file.get_line().get_slice(" ", 0).to_int() / 1000.0
