// A batch of agents, posed by their figure's vertex animation texture.
shader_type spatial;
render_mode skip_vertex_transform;

#include "common.gdshaderinc"
#include "instance.gdshaderinc"

uniform highp sampler2D animation : filter_nearest;  // Two RGBA8 texels for each RGBA16 one.
uniform sampler2D colours : hint_default_white, filter_linear_mipmap, repeat_disable;
uniform vec3 low;
uniform vec3 extent;
uniform int vertex_count;

varying vec3 local;
varying flat vec3 team;
varying flat vec3 elements;
varying flat vec4 inputs;  // Glow, dissolve, translucency and death.

// Adds a share of one frame to a position, as shares of the box, and to a normal.
void add_frame(int frame, int index, float share, inout vec3 position, inout vec3 normal) {
	int i = frame * vertex_count + index;
	ivec2 at = ivec2((i & 4095) * 2, i >> 12);
	vec4 first = texelFetch(animation, at, 0);
	vec4 second = texelFetch(animation, at + ivec2(1, 0), 0);
	position += (vec3(first.xz, second.x) + vec3(first.yw, second.y) * 256.0) / 257.0 * share;
	vec2 folded = second.zw * 255.0 / 127.0 - 1.0;
	vec3 way = vec3(folded, 1.0 - abs(folded.x) - abs(folded.y));
	if (way.z < 0.0) {
		way.xy = (1.0 - abs(folded.yx)) * (step(0.0, folded) * 2.0 - 1.0);
	}
	normal += way * share;
}

void vertex() {
	Agent agent = read_agent(INSTANCE_ID);
	vec3 shares = vec3(vec2(1.0 - agent.weights.x, agent.weights.x) * (1.0 - agent.weights.y),
			agent.weights.y);
	int index = int(UV2.x) + int(UV2.y) * 1024;
	vec3 position = vec3(0.0);
	vec3 normal = vec3(0.0);
	for (int i = 0; i < 3; i++) {
		if (shares[i] > 0.0) {
			// Rounding up never passes a clip's last frame, which is a whole one.
			float frame = agent.frames[i];
			add_frame(int(frame), index, shares[i] * (1.0 - fract(frame)), position, normal);
			add_frame(int(ceil(frame)), index, shares[i] * fract(frame), position, normal);
		}
	}
	float c = cos(agent.yaw);
	float s = sin(agent.yaw);
	mat3 turn = mat3(vec3(c, 0, -s), vec3(-s, 0, -c), vec3(0, 1, 0));
	local = low + extent * position;
	vec3 world = agent.position + (agent.is_replaced ? vec3(0.0) : turn * local);
	VERTEX = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	NORMAL = normalize(mat3(VIEW_MATRIX) * turn * normal);
	team = team_colour(agent.team);
	elements = agent.elements;
	inputs = vec4(agent.glow, agent.dissolve, float(agent.is_translucent), float(agent.health == 0.0));
}

void fragment() {
	// The colour's alpha packs the team mask, whether the texture counts, and the alpha cutoff.
	int packed = int(COLOR.a * 255.0 + 0.5);
	vec4 texel = texture(colours, UV);
	float grain = inputs.y > 0.0 ? value_noise((local.xy + local.z * vec2(0.7, -0.9)) * 9.0) : 1.0;
	if (texel.a < float(packed >> 2) / 64.0 || grain < inputs.y ||
			inputs.z * 0.5 > stipple(FRAGCOORD.xy)) {
		discard;
	}
	vec3 base = linear(COLOR.rgb * ((packed & 2) != 0 ? texel.rgb : vec3(1.0)));
	if ((packed & 1) != 0) {
		base = team * (0.08 + 0.68 * sqrt(brightness(base)));
	} else {
		// Bright greys are steel, which would look like chalk at its full albedo.
		base *= 1.0 - 0.55 * smoothstep(0.1, 0.4, min(base.r, min(base.g, base.b)));
	}
	// Legs stand in the shade of the crowd.
	float open = mix(0.55, 1.0, smoothstep(0.0, 1.3, local.z));
	ALBEDO = to_output(afflicted(base, elements, inputs.w) * open);
	EMISSION = to_output(emitted(inputs.x, elements.y));
	ROUGHNESS = 0.5;
	SPECULAR = 0.3;
}
