class_name PhalanxKeys
extends RefCounted
## The default keys. An action that the project's input map already has keeps its own.

const KEYS: Dictionary[StringName, Key] = {
	&"phalanx_pan_left": KEY_LEFT,
	&"phalanx_pan_right": KEY_RIGHT,
	&"phalanx_pan_ahead": KEY_UP,
	&"phalanx_pan_back": KEY_DOWN,
	&"phalanx_turn_left": KEY_Q,
	&"phalanx_turn_right": KEY_E,
	&"phalanx_follow": KEY_TAB,
	&"phalanx_left": KEY_A,
	&"phalanx_right": KEY_D,
	&"phalanx_ahead": KEY_W,
	&"phalanx_back": KEY_S,
	&"phalanx_jump": KEY_SPACE,
	&"phalanx_dash": KEY_F,
	&"phalanx_skill_1": KEY_1,
	&"phalanx_skill_2": KEY_2,
	&"phalanx_skill_3": KEY_3,
	&"phalanx_skill_4": KEY_4,
	&"phalanx_skill_5": KEY_5,
	&"phalanx_skill_6": KEY_6,
	&"phalanx_auto_battle": KEY_B,
	&"phalanx_select_all": KEY_V,
	&"phalanx_attack": KEY_G,
	&"phalanx_hold": KEY_H,
	&"phalanx_stop": KEY_X,
	&"phalanx_formation": KEY_T,
	&"phalanx_fall_back": KEY_R,
	&"phalanx_ping": KEY_Y,
	&"phalanx_pause": KEY_P,
	&"phalanx_chat": KEY_ENTER,
	&"phalanx_skip": KEY_BACKSPACE,
}


static func add_defaults() -> void:
	for action: StringName in KEYS:
		if not InputMap.has_action(action):
			var key := InputEventKey.new()
			key.physical_keycode = KEYS[action]
			InputMap.add_action(action)
			InputMap.action_add_event(action, key)


## Whether the keys belong to a text field just now.
static func is_typing(viewport: Viewport) -> bool:
	var focus := viewport.gui_get_focus_owner()
	return focus is LineEdit or focus is TextEdit


## The steering keys, with x to the right and y ahead.
static func steering() -> Vector2:
	return Input.get_vector(&"phalanx_left", &"phalanx_right", &"phalanx_back", &"phalanx_ahead")
