class_name SampleKnightClips
extends RefCounted
## The knight's animations, by the names of the standard hero's clips.
##
## A pose gives some bones their pitch in degrees, which swings a limb backwards and the chest
## forwards. "twist" turns the chest, and "drop" lowers the hips, in metres.

const GUARD := {"right_forearm": -50, "left_forearm": -35, "cape": 6}
const BREATH := {"chest": 3, "drop": 0.015, "right_forearm": -54, "cape": 9}
const CROUCH := {
	"drop": 0.32, "chest": 35, "left_thigh": -70, "left_shin": 80, "right_thigh": -20,
	"right_shin": 85, "right_arm": -45, "right_forearm": 25, "cape": 20
}
const RAISED := {"chest": -12, "right_arm": -160, "left_arm": -140, "left_thigh": -40, "left_shin": 60}
const AIRBORNE := {"left_thigh": -45, "left_shin": 70, "right_shin": 40, "left_arm": -60, "cape": 70}
const WIND_UP := {"twist": -55, "right_arm": -150, "right_thigh": 15, "left_thigh": -20}
const STRIKE := {"twist": 35, "chest": 20, "right_arm": -45, "right_forearm": 25, "left_thigh": -25}
const LUNGE := {"drop": 0.2, "chest": 45, "left_thigh": -60, "left_shin": 60, "right_thigh": 40, "cape": 60}
const FLINCH := {"chest": -20, "head": -15}
const ON_BACK := {"hips": -90, "drop": 0.9, "right_forearm": 60, "left_forearm": 0, "cape": 0}
const ON_FACE := {"hips": 90, "drop": 0.9, "right_forearm": -170, "left_forearm": 0, "cape": 0}
const WALKS: PackedStringArray = ["walk", "walk_back", "step_left", "step_right", "start", "stop"]
const RUNS: PackedStringArray = [
	"run", "jog", "run_left", "run_right", "strafe_left", "strafe_right", "cut_left", "cut_right"
]


static func make_library(skeleton: Skeleton3D) -> AnimationLibrary:
	var clips: Dictionary[String, Array] = {
		"idle": [GUARD, BREATH, GUARD],
		"fall": [AIRBORNE, AIRBORNE],
		"appear": [CROUCH, CROUCH, GUARD],
		"cast": [GUARD, RAISED, RAISED, GUARD],
		"hit_front": [GUARD, FLINCH, GUARD],
		"hit_side": [GUARD, FLINCH, GUARD],
		"death_back": [GUARD, FLINCH, ON_BACK, ON_BACK],
		"death_forward": [GUARD, CROUCH, ON_FACE, ON_FACE],
		"hero_cleave": [GUARD, WIND_UP, STRIKE, STRIKE, GUARD],
		"hero_dash": [LUNGE, LUNGE],
		"hero_leap": [CROUCH, AIRBORNE, RAISED, RAISED, CROUCH, GUARD],
		"hero_vault": [CROUCH, AIRBORNE, AIRBORNE, CROUCH, GUARD],
		"hero_stomp": [GUARD, RAISED, CROUCH, CROUCH, GUARD],
	}
	for clip: String in WALKS:
		clips[clip] = _gait(0.45)
	for clip: String in RUNS:
		clips[clip] = _gait(1)
	var library := AnimationLibrary.new()
	for clip: String in clips:
		library.add_animation(clip, _animate(skeleton, clips[clip]))
	return library


# Two steps.
static func _gait(effort: float) -> Array[Dictionary]:
	var poses: Array[Dictionary] = []
	for key: int in 13:
		var swing := sin(key * TAU / 12) * effort
		var lift := cos(key * TAU / 12) * effort
		poses.append({
			"chest": 14 * effort, "cape": 35 * effort + 5 * lift, "drop": 0.1 * swing * swing,
			"left_thigh": -48 * swing - 10, "left_shin": 20 + 70 * maxf(lift, 0),
			"right_thigh": 48 * swing - 10, "right_shin": 20 + 70 * maxf(-lift, 0),
			"left_arm": 40 * swing, "right_arm": -20 * swing, "left_forearm": -70
		})
	return poses


# The poses are evenly spaced over one second.
static func _animate(skeleton: Skeleton3D, poses: Array) -> Animation:
	var animation := Animation.new()
	var hips := animation.add_track(Animation.TYPE_POSITION_3D)
	animation.track_set_path(hips, "Skeleton:hips")
	for bone: int in skeleton.get_bone_count():
		var track := animation.add_track(Animation.TYPE_ROTATION_3D)
		animation.track_set_path(track, "Skeleton:" + skeleton.get_bone_name(bone))
	for key: int in poses.size():
		var time := key / (poses.size() - 1.0)
		var pose: Dictionary = poses[key].merged(GUARD)
		var place: Vector3 = skeleton.get_bone_rest(0).origin + Vector3.DOWN * pose.get("drop", 0.0)
		animation.position_track_insert_key(hips, time, place)
		for bone: int in skeleton.get_bone_count():
			var id := skeleton.get_bone_name(bone)
			var degrees := Vector3(pose.get(id, 0), pose.get("twist", 0) if id == "chest" else 0, 0)
			animation.rotation_track_insert_key(bone + 1, time, Quaternion.from_euler(degrees * PI / 180))
	return animation
