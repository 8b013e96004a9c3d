// What every shader of the add-on starts with. Colours are linear until they are handed to Godot.

uniform vec3 team_colours[16];  // sRGB.

vec3 linear(vec3 srgb) { return pow(srgb, vec3(2.2)); }
float brightness(vec3 colour) { return dot(colour, vec3(0.3, 0.59, 0.11)); }
vec3 team_colour(int team) { return linear(team_colours[team & 15]); }
vec3 to_godot(vec3 point) { return vec3(point.x, point.z, -point.y); }

// The Compatibility renderer takes ALBEDO and EMISSION in sRGB.
vec3 to_output(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(max(colour, vec3(0.0)), vec3(1.0 / 2.2));
#else
	return colour;
#endif
}

float hash(vec2 point) {
	vec3 mixed = fract(point.xyx * vec3(0.1031, 0.1030, 0.0973));
	mixed += dot(mixed, mixed.yzx + 33.33);
	return fract((mixed.x + mixed.y) * mixed.z);
}

float value_noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 share = smoothstep(0.0, 1.0, point - cell);
	return mix(mix(hash(cell), hash(cell + vec2(1, 0)), share.x),
			mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), share.x), share.y);
}
