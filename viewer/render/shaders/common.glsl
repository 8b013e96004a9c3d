// What every shader starts with. Each file holds both stages, under VERTEX and FRAGMENT.
precision highp float;
precision highp int;
precision highp sampler2D;

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

// FrameBlock, in lighting.h, says what these hold.
layout(std140) uniform Frame {
  mat4 view_projection;
  mat4 to_ray;
  mat4 to_shadow;
  vec4 eye;
  vec4 to_sun;
  vec4 sunlight;
  vec4 skylight;
  vec4 haze;
  vec4 zenith;
  vec4 map;
  vec4 lawn;
  vec4 teams[16];
};

uniform highp sampler2DShadow u_shadow;
uniform sampler2D u_fog;
uniform sampler2D u_noise;

const float kTurn = 6.2831853;
// A sprite sheet has a row for each pose, and a column for each yaw at each tilt.
const vec2 kSpriteCells = vec2(24, 12);
const float kSpriteTilt = 0.45;  // Radians from one tilt to the next.

float Seconds() { return sunlight.w; }
float Brightness(vec3 colour) { return dot(colour, vec3(0.3, 0.59, 0.11)); }
vec3 Linear(vec3 srgb) { return pow(srgb, vec3(2.2)); }
// From 1 to 0 between the edges. GLSL leaves a smoothstep with falling edges undefined.
float FadeOut(float low, float high, float x) { return 1.0 - smoothstep(low, high, x); }

vec3 Hash(vec2 p) {
  vec3 q = fract(p.xyx * vec3(0.1031, 0.1030, 0.0973));
  q += dot(q, q.yxz + 33.33);
  return fract((q.xxy + q.yzz) * q.zyx);
}

// A film curve, and then sRGB.
vec3 Develop(vec3 light) {
  light *= 0.62;
  vec3 toned = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
  return pow(clamp(toned, 0.0, 1.0), vec3(1.0 / 2.2));
}

// The share of the sun that reaches a point.
float Sunshine(vec3 at, vec3 normal) {
  if (to_sun.w == 0.0) return 0.9;
  vec3 lifted = at + (normal * 1.6 + to_sun.xyz * 1.4) * to_sun.w + to_sun.xyz * 0.03;
  vec3 p = (to_shadow * vec4(lifted, 1)).xyz;
  float outside = smoothstep(0.85, 1.0, max(abs(p.x), abs(p.y)));
  p = p * 0.5 + 0.5;
  const vec2 kStep = vec2(0.7, -0.7) / 2048.0;
  float lit = textureLod(u_shadow, p + vec3(kStep.xx, 0), 0.0) + textureLod(u_shadow, p + vec3(kStep.xy, 0), 0.0) +
              textureLod(u_shadow, p + vec3(kStep.yx, 0), 0.0) + textureLod(u_shadow, p + vec3(kStep.yy, 0), 0.0);
  return mix(lit / 4.0, 1.0, outside);
}

// From the sky above, and off the ground below.
vec3 Ambient(vec3 normal) {
  return mix(skylight.rgb * 0.3 + sunlight.rgb * vec3(0.09, 0.09, 0.05), skylight.rgb, normal.z * 0.5 + 0.5);
}

vec3 Daylight(vec3 normal, float sunshine) {
  return Ambient(normal) + sunlight.rgb * max(dot(normal, to_sun.xyz), 0.0) * sunshine;
}

vec3 HazeTowards(vec3 ray) {
  return haze.rgb + sunlight.rgb * 0.25 * pow(max(dot(ray, to_sun.xyz), 0.0), 4.0);
}

vec3 ThroughAir(vec3 light, vec3 at) {
  vec3 way = at - eye.xyz;
  float far = length(way);
  return mix(HazeTowards(way / far), light, exp(-far * haze.w) * FadeOut(5000.0, 9000.0, far));
}

// Ground that the team does not see is dim and cold.
vec3 UnderFog(vec3 light, vec3 at) {
  vec2 drift = textureLod(u_noise, at.xy / 90.0 + Seconds() * 0.004, 0.0).gb - 0.5;
  vec2 uv = (at.xy + drift * 6.0) * map.zw;
  vec2 reach = 2.0 * map.zw;
  float seen = textureLod(u_fog, uv + reach, 0.0).r + textureLod(u_fog, uv - reach, 0.0).r;
  vec3 unseen = mix(light, vec3(Brightness(light)), 0.6) * vec3(0.27, 0.32, 0.44);
  return mix(unseen, light, smoothstep(0.0, 2.0, seen));
}

// The dead are dull, so that the living stand out among them.
vec3 Lifeless(vec3 colour, float dead) {
  return mix(colour, mix(colour, vec3(Brightness(colour)), 0.5) * 0.58, dead);
}

// What agents show of their render inputs. `elements` are ice, fire and poison.
vec3 Afflicted(vec3 colour, vec3 elements) {
  float bright = Brightness(colour);
  colour = mix(colour, vec3(0.35, 0.68, 1.0) * (0.45 + bright), elements.x * 0.85);
  colour = mix(colour, colour * 0.3, elements.y * 0.7);
  return mix(colour, vec3(0.22, 0.7, 0.04) * (0.25 + bright), elements.z * 0.8);
}

vec3 Emitted(float glow, vec3 elements, float flicker) {
  return vec3(1.0, 0.5, 0.25) * glow * glow * 0.55 + vec3(1.5, 0.32, 0.02) * elements.y * flicker;
}

// An ordered dither, so that translucent agents need no sorting.
float Stipple(vec2 pixel) {
  vec2 cell = mod(floor(pixel), 2.0);
  return (mod(cell.x * 2.0 + cell.y * 3.0, 4.0) + 0.5) / 4.0;
}

#if defined(VERTEX)
// An AgentInstance's last bytes: yaw in two, the team and the flags.
float YawOf(vec4 bytes) { return (bytes.x + bytes.y * 256.0) * 255.0 / 65536.0 * kTurn; }
vec3 TeamOf(vec4 bytes) { return teams[int(bytes.z * 255.0 + 0.5)].rgb; }
float IsTranslucent(vec4 bytes) { return float(int(bytes.w * 255.0 + 0.5) & 1); }
#endif
