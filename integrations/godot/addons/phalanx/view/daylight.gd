class_name PhalanxDaylight
extends DirectionalLight3D
## A sun and a sky, which follow the darkness and the mist that a battle's timelines ask for.

const HAZE := Color(0.7, 0.79, 0.9)
const NIGHT := Color(0.16, 0.2, 0.36)

@export var battle: PhalanxBattle

var _environment := Environment.new()
var _weather := Vector2(-1, -1)


func _ready() -> void:
	basis = Basis.looking_at(Vector3(0.25, -0.6, -0.76))
	# The Compatibility renderer adds a light with shadows to the rest in sRGB, which is much brighter.
	if shadow_enabled and RenderingServer.get_current_rendering_method() == "gl_compatibility":
		light_energy *= 0.27
	_environment.background_mode = Environment.BG_COLOR
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_environment.ambient_light_energy = 0.7
	_environment.fog_enabled = true
	var world := WorldEnvironment.new()
	world.environment = _environment
	add_child(world)


func _process(_delta: float) -> void:
	var weather := Vector2(battle.frame.get("darkness", 0.0), battle.frame.get("mist", 0.0))
	if weather == _weather:
		return
	_weather = weather
	var tint := Color.WHITE.lerp(NIGHT, weather.x)
	light_color = Color(1, 0.95, 0.85) * tint
	_environment.ambient_light_color = HAZE * tint.lightened(0.2)
	_environment.background_color = HAZE * tint
	_environment.fog_light_color = HAZE * tint
	_environment.fog_density = lerpf(0.00006, 0.002, weather.y)
