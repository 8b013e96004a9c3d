class_name PhalanxBuildFolder
extends RefCounted
## A build as a real folder, which the library needs.
##
## In an exported game [code]res://[/code] is an archive, so the build is copied to
## [code]user://[/code]. Packs are named by their hashes, and each is copied once.

const MANIFEST := "manifest.json"

## The folder in the system's terms.
var path := ""
## Why there is none, or "".
var error := ""


static func open(build: String) -> PhalanxBuildFolder:
	var folder := PhalanxBuildFolder.new()
	folder.path = ProjectSettings.globalize_path(build)
	if not FileAccess.file_exists(build.path_join(MANIFEST)):
		folder.error = "'%s' has no %s: make one with `phalanx content build`" % [build, MANIFEST]
	elif build.begins_with("res://") and not folder.path.is_absolute_path():
		folder._copy_out(build)
	return folder


## The names of a build's scenarios.
static func scenarios_of(build: String) -> PackedStringArray:
	var names := PackedStringArray()
	var manifest: Variant = JSON.parse_string(FileAccess.get_file_as_string(build.path_join(MANIFEST)))
	if manifest is Dictionary:
		for pack: Dictionary in manifest.get("packs", []):
			if pack.kind == "scenario":
				names.append(str(pack.name).trim_prefix("scenarios/"))
	return names


func _copy_out(build: String) -> void:
	path = ProjectSettings.globalize_path("user://phalanx/builds/" + build.md5_text())
	DirAccess.make_dir_recursive_absolute(path)
	var files := DirAccess.get_files_at(build)
	if files.size() < 2:
		error = "the game was exported without the packs of '%s': add *.pack to its filters" % build
	for file: String in DirAccess.get_files_at(path):
		if file not in files:
			DirAccess.remove_absolute(path.path_join(file))
	for file: String in files:
		var copy := path.path_join(file)
		if file != MANIFEST and FileAccess.file_exists(copy):
			continue
		# A copy that is cut short must not have the pack's name.
		var status := DirAccess.copy_absolute(build.path_join(file), copy + ".part")
		if status == OK:
			status = DirAccess.rename_absolute(copy + ".part", copy)
		if status != OK:
			error = "cannot write '%s': %s" % [copy, error_string(status)]
			return
