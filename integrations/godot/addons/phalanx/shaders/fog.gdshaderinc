// The fog of war: ground that the team does not see is dim and cold.

uniform sampler2D fog : hint_default_white, filter_linear, repeat_disable;
uniform vec2 fog_span = vec2(1.0);  // Metres.

vec3 under_fog(vec3 colour, vec3 world) {
	vec2 at = vec2(world.x, -world.z);
	float seen = 0.0;
	for (int i = 0; i < 4; i++) {
		seen += textureLod(fog, (at + vec2(ivec2(i & 1, i >> 1)) * 4.0 - 2.0) / fog_span, 0.0).r;
	}
	vec3 unseen = mix(colour, vec3(brightness(colour)), 0.6) * vec3(0.27, 0.32, 0.44);
	return mix(unseen, colour, smoothstep(0.0, 4.0, seen));
}
