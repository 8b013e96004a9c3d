class_name SampleGame
extends Node
## The sample game: a menu, and the add-on's battle scene. Escape goes back to the menu.

var menu := SampleMenu.new()

@onready var battle: PhalanxBattle = $Battle


func _ready() -> void:
	add_child(menu)
	menu.list_scenarios(battle.build)
	menu.play_button.pressed.connect(_play)
	menu.join_button.pressed.connect(_join)
	menu.watch_button.pressed.connect(_watch)
	battle.left.connect(menu.open)
	battle.failed.connect(menu.open)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		battle.leave()


func _play() -> void:
	battle.player_name = menu.player_name.text
	battle.scenario = menu.scenarios.text
	DirAccess.make_dir_recursive_absolute(SampleMenu.REPLAYS)
	var stamp := Time.get_datetime_string_from_system().replace(":", "-")
	var replay := SampleMenu.REPLAYS.path_join("%s-%s.phr" % [stamp, battle.scenario])
	menu.visible = not battle.play({"record": replay, "flags": PhalanxHost.REPLACE})


func _join() -> void:
	battle.player_name = menu.player_name.text
	var mode := "lockstep" if menu.lockstep.button_pressed else "streamed"
	menu.visible = not battle.join(menu.address.text.strip_edges(), {"mode": mode})


func _watch() -> void:
	menu.visible = not battle.watch(menu.replay.text)
