// Walls, gates and structures, as boxes. The custom data is the team or -1, the health, and
// whether the block is timber or a rock.
shader_type spatial;
render_mode specular_disabled;

#include "common.gdshaderinc"
#include "fog.gdshaderinc"

varying vec3 world;
varying flat vec3 side;
varying flat vec4 state;
varying flat float top;

void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	side = NORMAL;
	state = INSTANCE_CUSTOM;
	top = (MODEL_MATRIX * vec4(0.0, 0.5, 0.0, 1.0)).y;
}

void fragment() {
	bool is_top = side.y > 0.5;
	vec2 at = is_top ? world.xz : vec2(world.x + world.z, world.y);
	bool is_timber = state.z > 0.5;
	vec2 block = at / (is_timber ? vec2(0.4, 20.0) : vec2(1.2, is_top ? 1.2 : 0.6));
	block.x += floor(block.y) * 0.5;
	vec2 inside = fract(block);
	float joint = smoothstep(0.0, 0.1, is_timber ? inside.x : min(inside.x * 2.0, inside.y));
	float shade = (0.8 + 0.35 * hash(floor(block))) * (0.6 + 0.4 * joint);
	vec3 colour = is_timber ? vec3(0.2, 0.11, 0.05) : vec3(0.3, 0.28, 0.24);
	if (state.x > -0.5 && !is_top && top - world.y < 0.5) {
		colour = team_colour(int(state.x + 0.5)) * 0.7;
	}
	colour *= mix(shade, 0.92, smoothstep(0.2, 0.8, length(fwidth(block))));
	colour *= mix(0.25, 1.0, smoothstep(-0.2, 0.2, state.y * 1.2 - value_noise(at * 0.9)));
	vec3 facet = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	if (state.w > 0.5) {
		colour = vec3(0.24, 0.22, 0.19) * (0.7 + 0.5 * value_noise(world.xz + world.y));
		NORMAL = faceforward(facet, VERTEX, facet);
	}
	ALBEDO = to_output(under_fog(colour, world));
	ROUGHNESS = 1.0;
}
