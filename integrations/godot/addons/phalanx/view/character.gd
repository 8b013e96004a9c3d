class_name PhalanxCharacter
extends Node3D
## Draws one agent as an ordinary Godot character, in place of its figure.
##
## The model faces +Z, and has an [AnimationPlayer] whose animations have the names of the
## content's clips, and no root motion. Each is stretched to its clip's length, and one that is
## missing is shown as "idle". If the model's root has a method
## [code]set_team_colour(colour: Color)[/code], that is called.
## Add the character under [member PhalanxBattle.view].

const LAYERS := 3

## The agent's id.
var agent := -1
var model: Node3D
var tree := AnimationTree.new()

var _layers: Array[AnimationNodeAnimation] = []
var _team := -1


func _init(character: Node3D) -> void:
	model = character
	visible = false
	add_child(model)


func _ready() -> void:
	var players := model.find_children("*", "AnimationPlayer", true, false)
	if players.is_empty() or not (players[0] as AnimationPlayer).has_animation(&"idle"):
		push_error("Phalanx: '%s' needs an AnimationPlayer with an animation 'idle'" % model.name)
		return
	tree.tree_root = _make_blend_tree()
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	add_child(tree)
	tree.anim_player = tree.get_path_to(players[0])


## Takes the agent's place and pose. It is false, and hidden, while the agent is not drawn.
func follow(client: PhalanxClient) -> bool:
	var state := client.get_agent(agent) if agent >= 0 and tree.is_inside_tree() else {}
	visible = not state.is_empty()
	if not visible:
		return false
	position = state.position
	rotation.y = deg_to_rad(state.yaw + 90)
	if state.team != _team and model.has_method("set_team_colour"):
		_team = state.team
		model.call("set_team_colour", client.get_teams()[_team].colour)
	for i: int in LAYERS:
		var row: int = state.clips[i]
		var clip := StringName(client.get_name("clips", row).get_file())
		var seconds := client.get_cell("clips", row, "seconds")
		var share: float = state.times[i] / seconds[0] if seconds and seconds[0] > 0 else 0.0
		if not tree.has_animation(clip):
			clip = &"idle"
		if _layers[i].animation != clip:
			_layers[i].animation = clip
		tree.set("parameters/seek_%d/seek_request" % i, share * tree.get_animation(clip).length)
	var weights: PackedFloat32Array = state.weights
	tree.set("parameters/blend_1/blend_amount", weights[1] / maxf(weights[0] + weights[1], 1e-6))
	tree.set("parameters/blend_2/blend_amount", weights[2])
	tree.advance(0)
	return true


# Each layer is a clip held at a time, and is blended over those before it.
func _make_blend_tree() -> AnimationNodeBlendTree:
	var graph := AnimationNodeBlendTree.new()
	var below := ""
	for i: int in LAYERS:
		var seek := "seek_%d" % i
		_layers.append(AnimationNodeAnimation.new())
		graph.add_node("clip_%d" % i, _layers[i])
		graph.add_node(seek, AnimationNodeTimeSeek.new())
		graph.connect_node(seek, 0, "clip_%d" % i)
		if i == 0:
			below = seek
			continue
		var blend := "blend_%d" % i
		graph.add_node(blend, AnimationNodeBlend2.new())
		graph.connect_node(blend, 0, below)
		graph.connect_node(blend, 1, seek)
		below = blend
	graph.connect_node("output", 0, below)
	return graph
