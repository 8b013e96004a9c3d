class_name SampleMenu
extends ColorRect
## The ways to start: single-player, joining a server, and a replay.

const REPLAYS := "user://replays"
const LOCAL_SERVER := "http://127.0.0.1:7780"

var player_name := LineEdit.new()
var scenarios := OptionButton.new()
var address := LineEdit.new()
var lockstep := CheckBox.new()
var replay := LineEdit.new()
var play_button := Button.new()
var join_button := Button.new()
var watch_button := Button.new()
var error: Label


func _ready() -> void:
	color = Color(0.24, 0.3, 0.36)
	set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	var column := VBoxContainer.new()
	column.custom_minimum_size.x = 560
	column.add_theme_constant_override("separation", 14)
	PhalanxWidgets.dock(self, column, Vector2(0.5, 0.5), Vector2.ZERO)
	PhalanxWidgets.label(column, "Phalanx", 44)
	player_name.text = "player"
	address.text = LOCAL_SERVER
	lockstep.text = "Lockstep"
	replay.placeholder_text = "The path of a .phr file"
	play_button.text = "Play"
	join_button.text = "Join"
	watch_button.text = "Watch"
	_add_row(column, "Your name", [player_name])
	_add_row(column, "Single-player", [scenarios, play_button])
	_add_row(column, "Server", [address, lockstep, join_button])
	_add_row(column, "Replay", [replay, watch_button])
	error = PhalanxWidgets.label(column)
	error.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	error.self_modulate = Color.SALMON
	open()


## Shows the menu, with the latest replay chosen.
func open(reason: String = "") -> void:
	show()
	error.text = reason
	if not reason and DirAccess.dir_exists_absolute(REPLAYS):
		var files := DirAccess.get_files_at(REPLAYS)
		replay.text = REPLAYS.path_join(files[-1]) if files else ""


func list_scenarios(build: String) -> void:
	for scenario: String in PhalanxBuildFolder.scenarios_of(build):
		scenarios.add_item(scenario)
		if scenario == "skirmish":
			scenarios.select(scenarios.item_count - 1)


func _add_row(column: Control, caption: String, controls: Array[Control]) -> void:
	var row := HBoxContainer.new()
	column.add_child(row)
	PhalanxWidgets.label(row, caption).custom_minimum_size.x = 120
	controls[0].size_flags_horizontal = SIZE_EXPAND_FILL
	for control: Control in controls:
		control.custom_minimum_size.x = 80
		row.add_child(control)
