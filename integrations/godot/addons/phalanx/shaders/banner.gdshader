// A squad's banner, of one size on screen, with its morale on top. The transform's origin is where
// it is, and its X axis the way back to where it was. The custom data is the team, the morale, and
// whether it is routing and selected.
shader_type spatial;
render_mode skip_vertex_transform, unshaded, cull_disabled, depth_test_disabled, fog_disabled;

#include "common.gdshaderinc"

uniform float lag;  // From 1 when the banners are refreshed to 0 when they next are.

varying flat vec4 state;

void vertex() {
	vec3 in_view = (VIEW_MATRIX * vec4(MODEL_MATRIX[3].xyz + MODEL_MATRIX[0].xyz * lag, 1.0)).xyz;
	float depth = (PROJECTION_MATRIX * vec4(in_view, 1.0)).w;
	float height = depth / abs(PROJECTION_MATRIX[1][1]) * clamp(9.0 / depth, 0.012, 0.09);
	VERTEX = in_view + vec3(VERTEX.x * 0.7, VERTEX.y + 0.5, 0.0) * height;
	state = INSTANCE_CUSTOM;
}

void fragment() {
	float from_middle = abs(UV.x - 0.5);
	float inside = min(min(0.5 - from_middle, UV.y * 1.4), (1.0 - UV.y) - from_middle * 0.6);
	if (inside < 0.0) {
		discard;
	}
	vec3 colour = state.z > 0.5 ? vec3(0.9) : team_colour(int(state.x + 0.5));
	if (UV.y < 0.24) {
		vec3 morale = mix(vec3(0.9, 0.05, 0.02), vec3(0.2, 0.8, 0.1), smoothstep(0.25, 0.75, state.y));
		colour = UV.x < state.y && UV.y < 0.2 ? morale : vec3(0.02);
	}
	if (inside < 0.08) {
		colour = state.w > 0.5 ? vec3(0.4, 1.0, 0.3) : vec3(0.02);
	}
	ALBEDO = to_output(colour);
	ALPHA = 1.0;
}
