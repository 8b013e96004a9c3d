class_name PhalanxHud
extends Control
## The teams' strengths, the selection, the hero, messages and the result; and the other panels.

const REFRESH_SECONDS := 0.2
const KEYS := "Drag: select   Right click: move   Right drag: line   WASD: hero   Enter: chat"
const ENDINGS: Dictionary[int, String] = {
	PhalanxClient.ENDING_NONE: "The match was stopped",
	PhalanxClient.ENDING_LAST_TEAM: "One team is left",
	PhalanxClient.ENDING_NOBODY_LEFT: "Nobody is left",
	PhalanxClient.ENDING_TIME_LIMIT: "Time ran out",
}

@export var battle: PhalanxBattle

var action_panel: PhalanxActionPanel
var chat: PhalanxChat
var lobby: PhalanxLobby
var replay_bar: PhalanxReplayBar

var _fade := ColorRect.new()
var _strengths := HBoxContainer.new()
var _status: Label
var _headline: Label
var _messages: Label
var _army: Label
var _error := ""
var _since_refresh := 0.0


func _ready() -> void:
	PhalanxKeys.add_defaults()
	set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	mouse_filter = MOUSE_FILTER_IGNORE
	add_child(_fade)
	_fade.set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	_fade.mouse_filter = MOUSE_FILTER_IGNORE
	var top := VBoxContainer.new()
	PhalanxWidgets.dock(self, top, Vector2(0.5, 0), Vector2(0, 6))
	_strengths.alignment = BoxContainer.ALIGNMENT_CENTER
	_strengths.mouse_filter = MOUSE_FILTER_IGNORE
	_strengths.add_theme_constant_override("separation", 24)
	top.add_child(_strengths)
	_status = PhalanxWidgets.label(top)
	_headline = PhalanxWidgets.label(top, "", 28)
	_messages = PhalanxWidgets.label(top, "", 18)
	_messages.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_messages.custom_minimum_size.x = 560
	var bottom := VBoxContainer.new()
	PhalanxWidgets.dock(self, bottom, Vector2(0.5, 1), Vector2(0, -6))
	_army = PhalanxWidgets.label(bottom, "", 14)
	for label: Label in [_status, _headline, _messages, _army]:
		label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	replay_bar = PhalanxReplayBar.new(battle)
	bottom.add_child(replay_bar)
	chat = PhalanxChat.new(battle)
	PhalanxWidgets.dock(self, chat, Vector2(0, 1), Vector2(10, -84))
	lobby = PhalanxLobby.new(battle)
	PhalanxWidgets.dock(self, lobby, Vector2(0.5, 0.5), Vector2.ZERO)
	action_panel = PhalanxActionPanel.new(battle)
	PhalanxWidgets.dock(self, action_panel, Vector2(1, 0), Vector2(-8, 8))
	battle.failed.connect(_on_failed)
	battle.started.connect(func() -> void: _error = "")
	refresh()


func _unhandled_input(event: InputEvent) -> void:
	if not battle.is_started:
		return
	if event.is_action_pressed(&"phalanx_skip"):
		battle.client.skip()
	elif event.is_action_pressed(&"phalanx_pause") and battle.host:
		battle.host.set_paused(battle.standing.phase == PhalanxClient.RUNNING)


func _process(delta: float) -> void:
	_fade.color = battle.frame.get("fade", Color.TRANSPARENT)
	_fade.visible = _fade.color.a > 0
	_since_refresh += delta
	if _since_refresh >= REFRESH_SECONDS:
		_since_refresh = 0
		refresh()


func refresh() -> void:
	action_panel.refresh()
	lobby.refresh()
	replay_bar.refresh()
	var is_shown := not battle.frame.is_empty()
	_strengths.visible = is_shown
	_headline.text = _describe_standing()
	_status.text = _describe_match() if is_shown else ""
	_messages.text = _describe_cues() if is_shown else _error
	_army.text = _describe_army() if is_shown and not battle.is_replay else ""
	for label: Label in [_status, _headline, _messages, _army]:
		label.visible = label.text != ""
	if is_shown:
		_show_strengths()


func show_notice(text: String) -> void:
	chat.add_line(text)


func _on_failed(reason: String) -> void:
	_error = reason
	if battle.autoplay:
		push_error("Phalanx: " + reason)


func _show_strengths() -> void:
	var teams := battle.client.get_teams()
	while _strengths.get_child_count() < teams.size():
		PhalanxWidgets.label(_strengths, "", 20)
	for team: int in _strengths.get_child_count():
		var label: Label = _strengths.get_child(team)
		label.visible = team < teams.size()
		if label.visible:
			var count := _describe_strength(team, teams[team])
			label.text = "%s %s" % [battle.title("teams", "team", team), count]
			label.self_modulate = (teams[team].colour as Color).lightened(0.35)


# Fog hides enemies, and a streamed client knows only the agents round its camera.
func _describe_strength(team: int, figures: Dictionary) -> String:
	var ending: int = battle.client.get_match().get("ending", PhalanxClient.ENDING_NONE)
	if ending != PhalanxClient.ENDING_NONE:
		return str(figures.alive)
	if battle.standing.lockstep and (battle.frame.fog_columns == 0 or team == battle.standing.team):
		return str(figures.strength)
	return "%d+" % figures.strength if figures.strength > 0 else "?"


# A match's phase ends a moment before its client has shown the last tick and gives the result.
func _has_result() -> bool:
	if battle.is_replay:
		return battle.standing.phase == PhalanxClient.ENDED
	return battle.standing.state == PhalanxClient.FINISHED


func _describe_standing() -> String:
	var standing := battle.standing
	if standing.is_empty():
		return ""
	if standing.state == PhalanxClient.CONNECTING:
		return "Reconnecting" if battle.is_started else "Connecting"
	if standing.state == PhalanxClient.LOADING:
		return "Loading %d of %d" % [standing.packs_done, standing.packs]
	if _has_result():
		if standing.winner < 0:
			return "No winner"
		if standing.slot < 0:
			return battle.title("teams", "team", standing.winner) + " wins"
		return "Victory" if standing.winner == standing.team else "Defeat"
	return "Paused" if standing.phase == PhalanxClient.PAUSED and not battle.is_replay else ""


func _describe_match() -> String:
	var state := battle.client.get_match()
	if state.is_empty() or battle.standing.error:
		return battle.standing.error
	if _has_result():
		# A server of release 1.0 names a winner, but no ending.
		var is_unexplained: bool = state.ending == PhalanxClient.ENDING_NONE and battle.standing.winner >= 0
		return "" if is_unexplained else ENDINGS.get(state.ending, "")
	var parts: PackedStringArray = [PhalanxWidgets.clock(state.seconds_left)]
	var stocks := battle.client.get_resources()
	for row: int in stocks.size():
		parts.append("%s %d" % [battle.title("resources", "resource", row), stocks[row]])
	if state.respawn_seconds >= 0:
		parts.append("Your hero returns in %d s" % ceili(state.respawn_seconds))
	if battle.standing.art_missing > 0:
		parts.append("Loading %d of %d" % [battle.standing.packs_done, battle.standing.packs])
	return "   ".join(parts)


func _describe_cues() -> String:
	var lines := PackedStringArray()
	for cue: Dictionary in battle.client.get_cues():
		if cue.kind in [PhalanxClient.CUE_MESSAGE, PhalanxClient.CUE_OBJECTIVE]:
			lines.append(cue.text)
	if battle.frame.subtitle:
		lines.append(battle.frame.subtitle)
	if battle.frame.can_skip and not battle.is_replay:
		lines.append("Backspace skips")
	return "\n".join(lines)


func _describe_army() -> String:
	if battle.standing.slot < 0 or battle.frame.camera_fov > 0:
		return ""
	var counts: Dictionary[int, int] = {}
	if battle.selection:
		for squad: Dictionary in battle.client.get_squads():
			if squad.squad in battle.selection:
				counts[squad.unit] = counts.get(squad.unit, 0) + squad.alive
	var units := PackedStringArray()
	for unit: int in counts:
		units.append("%s %d" % [battle.title("units", "unit", unit), counts[unit]])
	return ("   ".join(units) if units else KEYS) + _describe_hero()


func _describe_hero() -> String:
	var hero := battle.hero
	if hero.is_empty():
		return ""
	var parts: PackedStringArray = ["\nHealth %d" % hero.health]
	for i: int in 6:
		if hero.skills[i] >= 0:
			var wait := " (%d s)" % ceili(hero.cooldowns[i]) if hero.cooldowns[i] > 0 else ""
			parts.append("%d %s%s" % [i + 1, battle.title("skills", "skill", hero.skills[i]), wait])
	return "   ".join(parts)
