// The farthest agents, as squares that face the camera. The extension's sprites.h lays out the sheet.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, specular_disabled, shadows_disabled;

#include "common.gdshaderinc"
#include "instance.gdshaderinc"

uniform sampler2D sheet : filter_linear_mipmap, repeat_disable;
uniform float centre;
uniform float side;

varying flat vec3 team;
varying flat vec4 state;  // Ice, fire, poison and death.
varying flat vec3 detail;  // The mip level, how far it is only a dot, and the share left out.

void vertex() {
	Agent agent = read_agent(INSTANCE_ID);
	vec3 middle = agent.position + vec3(0, centre, 0);
	vec3 to_eye = normalize(CAMERA_POSITION_WORLD - middle);
	vec3 in_view = (VIEW_MATRIX * vec4(middle + to_eye * centre, 1.0)).xyz;
	float depth = (PROJECTION_MATRIX * vec4(in_view, 1.0)).w;
	float pixels = side * abs(PROJECTION_MATRIX[1][1]) * VIEWPORT_SIZE.y * 0.5 / max(depth, 0.01);
	// An army must not thin out as its agents fall between the pixels.
	float drawn_side = agent.is_replaced ? 0.0 : side * max(1.0, 1.5 / pixels);
	VERTEX = in_view + vec3(VERTEX.xy * drawn_side, 0.0);
	NORMAL = normalize(mat3(VIEW_MATRIX) * (to_eye + vec3(0, 1, 0)));

	float yaw = agent.yaw - atan(to_eye.x, to_eye.z);
	float tilt = clamp(floor(asin(to_eye.y) / 0.45), 0.0, 2.0);
	UV = (vec2(mod(round(yaw / TAU * 8.0), 8.0) + 8.0 * tilt, agent.frames.x) + UV) / 24.0;
	team = team_colour(agent.team);
	state = vec4(agent.elements, float(agent.health == 0.0));
	detail = vec3(clamp(log2(32.0 / pixels) - 0.5, 0.0, 4.0), 1.0 - smoothstep(2.5, 9.0, pixels),
			max(agent.dissolve, float(agent.is_translucent) * 0.5));
}

void fragment() {
	vec4 plain = textureLod(sheet, UV, detail.x);
	if (plain.a < mix(0.38, 0.04, detail.y) || detail.z > stipple(FRAGCOORD.xy)) {
		discard;
	}
	float dye = textureLod(sheet, UV + vec2(0.0, 0.5), detail.x).r;
	vec3 colour = linear((plain.rgb + pow(team, vec3(1.0 / 2.2)) * dye) / plain.a) * 0.8;
	colour *= 1.0 - 0.55 * smoothstep(0.1, 0.4, min(colour.r, min(colour.g, colour.b)));  // Steel.
	ALBEDO = to_output(afflicted(mix(colour, team * 0.55, detail.y * 0.8), state.xyz, state.w));
}
