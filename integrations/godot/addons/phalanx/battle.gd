class_name PhalanxBattle
extends Node3D
## Plays a match or a replay, and draws it for the viewport's camera.
##
## Start it with [method play], [method join] or [method watch]. The map's south-west corner is the
## world's origin, and north is -Z.

## The map is known, and [member client] answers queries.
signal started
## The picture of this frame is ready.
signal drawn
## The match is over. The winner is a team, or -1 for a draw or a match that was stopped.
signal finished(winner: int)
## It could not start, or the connection is lost for good.
signal failed(reason: String)
## [method leave] has ended a match or a replay.
signal left
## A chat line, a ping, a notice, a refusal or one of [member events]. See [code]phalanx_event[/code].
signal event_received(event: Dictionary)
signal selection_changed

## A person's height on screen, in pixels, from which the near, middle and far meshes are drawn.
const DETAIL_PIXELS := Vector3(80, 36, 16)
const PERSON_HEIGHT := 1.8

const HOST_OPTIONS: PackedStringArray = [
	"flags", "build", "scenario", "load", "seed", "record", "listen", "public_address", "min_players"
]

## Whether to [method play] as soon as the node is ready.
@export var autoplay := false
## A folder that [code]phalanx content build[/code] wrote.
@export_dir var build := "res://addons/phalanx/standard_build"
@export var scenario := "skirmish"
## The slot to play, by name. By default, the host or the server chooses a free one.
@export var slot := ""
@export var player_name := "player"
## Such as "zh". The default is English.
@export var language := ""
## The battle's events to receive, between spaces, such as "death notify".
@export var events := ""
## Drawn in place of the player's own hero: see [PhalanxCharacter].
@export var hero_scene: PackedScene
## Above 1, finer meshes are drawn further away.
@export_range(0.1, 4.0) var detail := 1.0

var client := PhalanxClient.new()
## Null unless the match runs in this process.
var host: PhalanxHost
var is_started := false
var is_replay := false
## This frame's [code]phalanx_standing[/code], [code]phalanx_frame[/code] and
## [code]phalanx_hero[/code]. Each is empty while there is none.
var standing := {}
var frame := {}
var hero := {}
## The map's width and depth, in metres.
var map_size := Vector2.ZERO
## The numbers of the selected squads.
var selection := PackedInt32Array():
	set(squads):
		selection = squads.duplicate()
		selection.sort()
		selection_changed.emit()
## Null unless the battle [member is_started].
var view: PhalanxView

var _tokens: PhalanxTokenFetcher
var _is_open := false
var _is_finished := false


func _ready() -> void:
	if autoplay:
		play.call_deferred()


func _exit_tree() -> void:
	leave()


## Hosts [member scenario] in this process, with commanders in the other slots. The options are the
## members of [code]phalanx_host_options[/code].
func play(options: Dictionary = {}) -> bool:
	leave()
	for key: String in options:
		if key not in HOST_OPTIONS:
			return _fail("play has no option '%s'; the choices are %s" % [key, ", ".join(HOST_OPTIONS)])
	var folder := PhalanxBuildFolder.open(build)
	if folder.error:
		return _fail(folder.error)
	var hosting := options.merged({"build": folder.path, "min_players": 1})
	if not hosting.has("load"):
		hosting.merge({"scenario": scenario})
	for key: String in ["load", "record"]:
		if hosting.has(key):
			hosting[key] = ProjectSettings.globalize_path(str(hosting[key]))
	host = PhalanxHost.new()
	var role := {"name": player_name, "slot": slot}
	_is_open = host.open(hosting) and host.join(client, role, _client_options())
	return _is_open or _fail(host.get_error())


## Joins the server with that HTTP address. The request has the keys of its [code]/v1/join[/code].
## With no address, answer [constant PhalanxClient.EVENT_WANTS_TOKEN] yourself.
func join(url: String = "", request: Dictionary = {}) -> bool:
	leave()
	var options := _client_options()
	# A pack's hash is not cryptographic, so servers do not share a cache.
	if url:
		options.cache_folder = ProjectSettings.globalize_path("user://phalanx/cache/" + url.md5_text())
		var role := {"name": player_name, "slot": slot} if slot else {"name": player_name}
		_tokens = PhalanxTokenFetcher.new(client, url, request.merged(role))
		add_child(_tokens)
	_is_open = client.open(options)
	return _is_open or _fail(client.get_error())


## Plays a replay, with the art in [member build].
func watch(path: String) -> bool:
	leave()
	if not FileAccess.file_exists(path):
		return _fail("there is no replay at '%s'" % path)
	var folder := PhalanxBuildFolder.open(build)
	if folder.error:
		return _fail(folder.error)
	var options := _client_options().merged({"build": folder.path})
	_is_open = client.replay_open(FileAccess.get_file_as_bytes(path), options)
	is_replay = _is_open
	return _is_open or _fail(client.get_error())


## Saves a match that [method play] began, for its option [code]load[/code]. It replaces the file.
## If it is false and there is a [member host], [method PhalanxHost.get_error] says why.
func save(path: String) -> bool:
	return host != null and host.save(ProjectSettings.globalize_path(path), PhalanxHost.REPLACE)


## Ends the match or the replay, and completes a recording.
func leave() -> void:
	var was_open := _is_open
	client.close()
	if host:
		host.close()
	for node: Node in [view, _tokens]:
		if node:
			node.queue_free()
	host = null
	view = null
	_tokens = null
	_is_open = false
	_is_finished = false
	is_started = false
	is_replay = false
	standing = {}
	frame = {}
	hero = {}
	selection = PackedInt32Array()
	if was_open:
		left.emit()


## The point of the ground that is under or over another.
func on_ground(point: Vector3) -> Vector3:
	return Vector3(point.x, client.get_height(point), point.z)


## What is under a pixel of the viewport: see [method PhalanxClient.pick_ray].
func pick(pixel: Vector2) -> Dictionary:
	var camera := get_viewport().get_camera_3d()
	if not camera:
		return {}
	return client.pick_ray(camera.project_ray_origin(pixel), camera.project_ray_normal(pixel))


## The translated name of a row, as in [code]title("units", "unit", 2)[/code].
func title(table: String, prefix: String, row: int) -> String:
	var id := client.get_name(table, row)
	var key := "%s.%s" % [prefix, id]
	var text := client.translate(key)
	return id.capitalize() if text == key else text


func _process(delta: float) -> void:
	if not _is_open:
		return
	if host:
		host.run(delta)
	client.poll()
	standing = client.get_standing()
	if standing.is_empty() or standing.state == PhalanxClient.FAILED:
		_fail(str(standing.get("error", client.get_error())))
		return
	# Any handler of a signal may leave, and so each later step looks first.
	if not is_started and standing.state in [PhalanxClient.PLAYING, PhalanxClient.FINISHED]:
		_start()
	for event: Dictionary in client.get_events():
		if event.kind == PhalanxClient.EVENT_WANTS_TOKEN and _tokens:
			_tokens.fetch()
		event_received.emit(event)
	if is_started:
		draw_battle(delta)
	if is_started and standing.state == PhalanxClient.FINISHED and not _is_finished:
		_is_finished = true
		finished.emit(standing.winner)


## Prepares the picture for the viewport's camera. It is called in each frame.
func draw_battle(delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	if not camera:
		return
	var eye := camera.get_camera_transform()
	var projection := camera.get_camera_projection()
	var focal_length := projection.y.y * get_viewport().get_visible_rect().size.y / 2
	var reach := Vector3.ONE * focal_length * PERSON_HEIGHT * detail / DETAIL_PIXELS
	var matrix := projection * Projection(eye.affine_inverse())
	frame = client.draw(matrix, eye.origin, reach.x, reach.y, reach.z)
	if frame.is_empty():
		return
	hero = client.get_hero()
	view.update(delta)
	drawn.emit()


func _start() -> void:
	view = PhalanxView.new(self)
	add_child(view)
	is_started = true
	started.emit()


func _client_options() -> Dictionary:
	return {"flags": PhalanxClient.KEEP_BODIES, "language": language, "events": events}


func _fail(reason: String) -> bool:
	leave()
	if not failed.has_connections():
		push_error("Phalanx: " + reason)
	failed.emit(reason)
	return false
