// A tile of the land. Its vertices are cells' centres, raised by the map's heights.
shader_type spatial;
render_mode world_vertex_coords, specular_disabled;

#include "common.gdshaderinc"
#include "fog.gdshaderinc"

uniform highp sampler2D heights : filter_nearest;
uniform sampler2D paint : hint_default_transparent, filter_linear, repeat_disable;
uniform vec2 map_span;  // Metres.
uniform float outskirts;  // How far the land goes on past the map.

varying vec3 world;

float height_of(ivec2 cell) {
	return texelFetch(heights, clamp(cell, ivec2(0), textureSize(heights, 0) - 1), 0).r;
}

void vertex() {
	ivec2 cells = textureSize(heights, 0);
	vec2 cell_span = map_span / vec2(cells);
	ivec2 cell = clamp(ivec2(floor(vec2(VERTEX.x, -VERTEX.z) / cell_span)), ivec2(-2), cells + 1);
	vec2 at = (vec2(cell) + 0.5) * cell_span;
	at += (vec2(greaterThan(cell, cells)) - vec2(lessThan(cell, ivec2(-1)))) * outskirts;
	VERTEX = to_godot(vec3(at, height_of(cell)));
	vec2 fall = vec2(height_of(cell - ivec2(1, 0)) - height_of(cell + ivec2(1, 0)),
			height_of(cell - ivec2(0, 1)) - height_of(cell + ivec2(0, 1)));
	bool is_on_map = cell == clamp(cell, ivec2(0), cells - 1);
	NORMAL = normalize(to_godot(vec3(is_on_map ? fall / (2.0 * cell_span) : vec2(0.0), 1.0)));
	world = VERTEX;
}

void fragment() {
	vec2 at = vec2(world.x, -world.z);
	vec2 askew = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8)) * at;
	float broad = value_noise(askew / 31.0) * 0.6 + value_noise(at / 9.0) * 0.4;
	// Fine grain fades before it would shimmer.
	float fine = mix(value_noise(askew * 0.8) * 0.55 + value_noise(at * 3.5) * 0.45, 0.5,
			smoothstep(0.1, 1.0, length(fwidth(at))));
	vec3 colour = mix(vec3(0.075, 0.14, 0.035), vec3(0.19, 0.22, 0.06), broad);
	float level = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y;
	colour = mix(colour, vec3(0.2, 0.19, 0.17), 1.0 - smoothstep(0.72, 0.86, level));
	float outside = smoothstep(0.0, 1.0, distance(at, clamp(at, vec2(0.0), map_span)));
	vec4 painted = textureLod(paint, at / map_span, 0.0);
	colour = mix(colour, linear(painted.rgb / max(painted.a, 0.004)) * 0.7,
			smoothstep(0.35, 0.65, painted.a + (fine - 0.5) * 0.5) * (1.0 - outside));
	colour *= (0.8 + 0.4 * fine) * (1.0 - 0.35 * outside);
	ALBEDO = to_output(under_fog(colour, world));
	ROUGHNESS = 1.0;
}
