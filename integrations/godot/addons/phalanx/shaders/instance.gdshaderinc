// Reads a phalanx_instance from the frame's instance texture, where its 44 bytes are 11 texels.
// A MultiMesh's own data has too few bytes, and the Compatibility renderer rounds it to half floats.

uniform highp sampler2D instances : filter_nearest;
uniform int first_instance;

struct Agent {
	vec3 position;  // In Godot's axes.
	vec3 frames;
	vec2 weights;
	float glow;
	float dissolve;
	vec3 elements;  // Ice, fire and poison.
	float health;
	float yaw;
	int team;
	int squad;
	bool is_translucent;
	bool is_hero;
	bool is_replaced;  // By a PhalanxCharacter.
};

vec4 instance_texel(int index, int word) {
	return texelFetch(instances, ivec2((index & 127) * 11 + word, index >> 7), 0);
}

uvec4 to_bytes(vec4 texel) { return uvec4(texel * 255.0 + 0.5); }

float instance_float(int index, int word) {
	uvec4 bytes = to_bytes(instance_texel(index, word));
	return uintBitsToFloat(bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u));
}

vec3 instance_vector(int index, int word) {
	return vec3(instance_float(index, word), instance_float(index, word + 1),
			instance_float(index, word + 2));
}

Agent read_agent(int id) {
	int index = first_instance + id;
	vec4 blend = instance_texel(index, 6);
	vec4 state = instance_texel(index, 7);
	uvec4 bytes = to_bytes(instance_texel(index, 8));
	uvec4 names = to_bytes(instance_texel(index, 10));
	return Agent(to_godot(instance_vector(index, 0)), instance_vector(index, 3), blend.xy, blend.z,
			blend.w, state.xyz, state.w, float(bytes.x | (bytes.y << 8u)) / 65536.0 * TAU,
			int(bytes.z), int(names.x | (names.y << 8u)), (bytes.w & 1u) != 0u,
			(bytes.w & 2u) != 0u, (bytes.w & 128u) != 0u);
}

// What ice, fire and poison do to a colour. The dead are dull, so that the living stand out.
vec3 afflicted(vec3 colour, vec3 elements, float dead) {
	float bright = brightness(colour);
	colour = mix(colour, vec3(0.35, 0.68, 1.0) * (0.45 + bright), elements.x * 0.85);
	colour *= 1.0 - 0.5 * elements.y;
	colour = mix(colour, vec3(0.22, 0.7, 0.04) * (0.25 + bright), elements.z * 0.8);
	return mix(colour, mix(colour, vec3(brightness(colour)), 0.5) * 0.5, dead);
}

vec3 emitted(float glow, float fire) {
	return vec3(0.5, 0.25, 0.12) * glow * glow + vec3(0.7, 0.15, 0.01) * fire;
}

// An ordered dither, so that translucent agents need no sorting.
float stipple(vec2 pixel) {
	vec2 cell = mod(floor(pixel), 2.0);
	return (mod(cell.x * 2.0 + cell.y * 3.0, 4.0) + 0.5) / 4.0;
}
