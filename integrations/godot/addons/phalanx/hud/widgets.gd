class_name PhalanxWidgets
extends RefCounted
## The pieces from which the HUD's panels are made.


## A [Label] has no markup, and this one is not translated, so a player's words stay as they are.
static func label(parent: Node, text: String = "", font_size: int = 0) -> Label:
	var made := Label.new()
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	made.text = text
	made.add_theme_constant_override("outline_size", 7)
	made.add_theme_color_override("font_outline_color", Color(0, 0, 0, 0.8))
	if font_size > 0:
		made.add_theme_font_size_override("font_size", font_size)
	parent.add_child(made)
	return made


## It never has the focus, which would take the battle's keys.
static func button(parent: Node, text: String, action: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.focus_mode = Control.FOCUS_NONE
	made.pressed.connect(action)
	parent.add_child(made)
	return made


## Adds a control at an edge or a corner of its parent, from which it grows inwards.
static func dock(parent: Control, child: Control, anchor: Vector2, inset: Vector2) -> void:
	var ways: Array[Control.GrowDirection] = [
		Control.GROW_DIRECTION_END, Control.GROW_DIRECTION_BOTH, Control.GROW_DIRECTION_BEGIN
	]
	parent.add_child(child)
	child.mouse_filter = Control.MOUSE_FILTER_IGNORE
	child.grow_horizontal = ways[int(anchor.x * 2)]
	child.grow_vertical = ways[int(anchor.y * 2)]
	for side: Side in [SIDE_RIGHT, SIDE_BOTTOM, SIDE_LEFT, SIDE_TOP]:
		child.set_anchor_and_offset(side, anchor[side & 1], inset[side & 1])


static func clock(seconds: float) -> String:
	return "%d:%02d" % [floori(seconds / 60), int(seconds) % 60]
