class_name PhalanxReplayBar
extends HBoxContainer
## A replay's pause, position, speed, and whose fog it shows.

const SPEEDS: PackedFloat32Array = [1, 2, 4, 8, 0.25, 0.5]

var slider := HSlider.new()
var pause_button: Button
var speed_button: Button
var fog_button: Button

var _battle: PhalanxBattle
var _clock: Label
var _speed := 0
var _wanted_tick := -1


func _init(battle: PhalanxBattle) -> void:
	_battle = battle
	pause_button = PhalanxWidgets.button(self, "Pause", _toggle_pause)
	pause_button.custom_minimum_size.x = 64
	slider.custom_minimum_size.x = 320
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.focus_mode = FOCUS_NONE
	slider.scrollable = false
	slider.value_changed.connect(func(tick: float) -> void: _wanted_tick = int(tick))
	add_child(slider)
	_clock = PhalanxWidgets.label(self)
	_clock.custom_minimum_size.x = 44
	speed_button = PhalanxWidgets.button(self, "", _next_speed)
	speed_button.custom_minimum_size.x = 56
	fog_button = PhalanxWidgets.button(self, "", _next_fog)
	fog_button.custom_minimum_size.x = 100
	battle.started.connect(_start)


func _unhandled_input(event: InputEvent) -> void:
	if _battle.is_replay and event.is_action_pressed(&"phalanx_pause"):
		_toggle_pause()


# A drag changes the slider many times in a frame, and a seek plays many ticks.
func _process(_delta: float) -> void:
	if _wanted_tick >= 0 and _battle.is_replay:
		_battle.client.replay_seek(_wanted_tick)
	_wanted_tick = -1


func refresh() -> void:
	visible = _battle.is_replay and _battle.is_started
	if not visible:
		return
	var standing := _battle.standing
	slider.set_value_no_signal(standing.tick)
	_clock.text = PhalanxWidgets.clock(float(standing.tick) / standing.tick_rate)
	pause_button.text = "Play" if _is_paused() else "Pause"
	speed_button.text = "x" + String.num(SPEEDS[_speed]).trim_suffix(".0")
	var slot := _battle.client.get_name("slots", standing.slot)
	fog_button.text = "Fog: " + slot if slot else "No fog"


func _start() -> void:
	var replay := _battle.client.replay_get_standing()
	if replay:
		slider.min_value = replay.first_tick
		slider.max_value = replay.last_tick
	_speed = 0
	_wanted_tick = -1


func _is_paused() -> bool:
	return _battle.client.replay_get_standing().speed == 0


func _toggle_pause() -> void:
	_battle.client.replay_set_speed(SPEEDS[_speed] if _is_paused() else 0.0)


func _next_speed() -> void:
	_speed = (_speed + 1) % SPEEDS.size()
	_battle.client.replay_set_speed(SPEEDS[_speed])


func _next_fog() -> void:
	var slot: int = _battle.standing.slot + 1
	_battle.client.replay_set_fog(slot if _battle.client.get_name("slots", slot) else -1)
