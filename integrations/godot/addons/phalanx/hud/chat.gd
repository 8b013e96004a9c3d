class_name PhalanxChat
extends VBoxContainer
## Chat, notices and pings. A line that starts with "/t " goes only to the team.

const MOST_LINES := 6
const LINE_SECONDS := 15.0
const PING_SECONDS := 4.0

var lines := VBoxContainer.new()
var entry := LineEdit.new()

var _battle: PhalanxBattle


func _init(battle: PhalanxBattle) -> void:
	_battle = battle
	custom_minimum_size.x = 340
	lines.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(lines)
	add_child(entry)
	entry.placeholder_text = "To all, or /t to the team"
	entry.hide()
	entry.text_submitted.connect(_send)
	entry.editing_toggled.connect(func(is_on: bool) -> void: entry.set_deferred("visible", is_on))
	battle.event_received.connect(_on_event)
	battle.left.connect(_clear)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"phalanx_chat") and _battle.is_started and not _battle.is_replay:
		entry.show()
		entry.grab_focus()
		accept_event()


func add_line(text: String) -> void:
	if lines.get_child_count() >= MOST_LINES:
		lines.get_child(0).free()
	var label := PhalanxWidgets.label(lines, text, 14)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.create_tween().tween_callback(label.queue_free).set_delay(LINE_SECONDS)


func _clear() -> void:
	entry.hide()
	for line: Node in lines.get_children():
		line.queue_free()


func _send(text: String) -> void:
	var audience := PhalanxClient.TO_TEAM if text.begins_with("/t ") else PhalanxClient.TO_ALL
	if text and not _battle.client.say(audience, text.trim_prefix("/t ")):
		add_line(_battle.client.get_error())
		return
	entry.clear()
	entry.hide()


func _on_event(event: Dictionary) -> void:
	match event.kind:
		PhalanxClient.EVENT_CHAT:
			var to_team: bool = event["values"][1] == PhalanxClient.TO_TEAM
			add_line("%s%s: %s" % ["(team) " if to_team else "", event.name, event.text])
		PhalanxClient.EVENT_NOTICE:
			add_line(event.text)
		PhalanxClient.EVENT_REFUSAL:
			add_line("Cannot %s: %s" % [event.name, str(event.text).replace("_", " ")])
		PhalanxClient.EVENT_PING:
			_show_ping(event)


func _show_ping(event: Dictionary) -> void:
	if not _battle.is_started:
		return
	var mark := Label3D.new()
	mark.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	mark.text = "%s\n!" % event.name
	mark.modulate = Color.GOLD
	mark.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	mark.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	mark.fixed_size = true
	mark.no_depth_test = true
	mark.pixel_size = 0.0008
	mark.position = _battle.on_ground(event.position)
	_battle.view.add_child(mark)
	mark.create_tween().tween_callback(mark.queue_free).set_delay(PING_SECONDS)
