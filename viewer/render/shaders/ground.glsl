// The land. The variant GRASS makes blades near the camera, from nothing but their numbers.

VARYING vec3 v_world;
VARYING vec3 v_normal;
VARYING vec3 v_blade;

uniform sampler2D u_wear;
uniform sampler2D u_paint;

// The albedo of the painted kind of ground, and how much of this spot it covers. Noise frays its edge.
vec4 Paint(vec2 at, vec4 fine) {
  vec4 paint = textureLod(u_paint, at / map.xy, 0.0);
  float on_map = step(distance(at, clamp(at, vec2(0), map.xy)), 0.0);
  return vec4(pow(paint.rgb / max(paint.a, 0.004), vec3(2.2)) * 0.7,
              smoothstep(0.35, 0.65, paint.a + (fine.b - 0.5) * 0.6) * on_map);
}

// From 0 for grass to 1 for bare earth.
float Bareness(vec2 at, vec4 broad, vec4 fine) {
  vec4 wear = textureLod(u_wear, at / map.xy, 0.0);
  return wear.b * smoothstep(0.61, 0.665, broad.g * 0.72 + fine.r * 0.12 + fine.b * 0.16 + min(wear.g * 1.3, 0.3));
}

vec3 Turf(vec4 vast, vec4 broad) {
  vec3 green = mix(vec3(0.075, 0.14, 0.035), vec3(0.15, 0.2, 0.05), smoothstep(0.3, 0.7, broad.r * 0.6 + vast.b * 0.4));
  return mix(green, vec3(0.24, 0.22, 0.075), smoothstep(0.48, 0.75, vast.g * 0.6 + broad.b * 0.4) * 0.8);
}

vec2 Askew(vec2 at) { return mat2(0.8, 0.6, -0.6, 0.8) * at; }

#if defined(VERTEX) && defined(GRASS)
uniform sampler2D u_heights;

float Height(vec2 at) {
  ivec2 last = textureSize(u_heights, 0) - 1;
  vec2 p = clamp(at / map.xy * vec2(last + 1) - 0.5, vec2(0), vec2(last));
  ivec2 a = ivec2(p);
  ivec2 b = min(a + 1, last);
  return mix(mix(texelFetch(u_heights, a, 0).r, texelFetch(u_heights, ivec2(b.x, a.y), 0).r, fract(p.x)),
             mix(texelFetch(u_heights, ivec2(a.x, b.y), 0).r, texelFetch(u_heights, b, 0).r, fract(p.x)),
             fract(p.y));
}

void main() {
  const float kSpacing = 0.34;
  int tuft = gl_VertexID / 9;
  int corner = gl_VertexID % 3;
  vec2 cell = floor(lawn.xy / kSpacing) + vec2(tuft % 128 - 64, tuft / 128 - 64);
  vec3 luck = Hash(cell);
  vec3 own = Hash(cell + float(gl_VertexID / 3 % 3 + 1) * 17.3);
  vec2 at = (cell + luck.xy) * kSpacing + (own.xy - 0.5) * 0.12;
  vec4 broad = textureLod(u_noise, Askew(at) / 170.0, 0.0);
  vec4 fine = textureLod(u_noise, at / 13.0, 0.0);
  float size = (1.0 - max(Bareness(at, broad, fine), Paint(at, fine).a)) *
               FadeOut(12.0, 21.0, distance(at, lawn.xy)) *
               FadeOut(14.0, 24.0, eye.z - Height(at)) * (0.4 + luck.z * fine.g * 1.8);
  vec2 side = vec2(cos(own.z * kTurn), sin(own.z * kTurn)) * 0.028 * min(size * 2.0, 1.0);
  vec2 lean = (own.xy - 0.5) * 0.25 + 0.035 * sin(Seconds() * 1.7 + at.x * 0.5 + at.y * 0.3);
  vec3 offset = corner == 2 ? vec3(lean, 0.2) * size : vec3(side * float(corner * 2 - 1), -0.01);
  v_world = vec3(at, Height(at)) + offset;
  v_normal = vec3(0, 0, 1);
  v_blade = Turf(textureLod(u_noise, at / 1100.0, 0.0), broad) * (corner == 2 ? 1.25 + own.z * 0.5 : 0.85);
  if (corner == 2 && luck.z > 0.997) v_blade = own.x > 0.5 ? vec3(0.9, 0.7, 0.1) : vec3(0.9);
  gl_Position = view_projection * vec4(v_world, 1);
}

#elif defined(VERTEX)
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;

void main() {
  v_world = a_position;
  v_normal = a_normal;
  gl_Position = view_projection * vec4(a_position, 1);
}

#else
out vec4 o_colour;

void main() {
  vec3 normal = normalize(v_normal);
  vec2 at = v_world.xy;
#ifdef GRASS
  vec3 colour = v_blade;
#else
  vec4 vast = texture(u_noise, at / 1100.0);
  vec4 broad = texture(u_noise, Askew(at) / 170.0);
  vec4 fine = texture(u_noise, at / 13.0);
  vec3 earth = mix(vec3(0.17, 0.125, 0.075), vec3(0.29, 0.22, 0.135), fine.g);
  vec3 colour = mix(Turf(vast, broad), earth, Bareness(at, broad, fine) * 0.9);
  colour = mix(colour, vec3(0.2, 0.19, 0.17), FadeOut(0.72, 0.86, normal.z + (broad.a - 0.5) * 0.2));
  vec4 paint = Paint(at, fine);
  colour = mix(colour, paint.rgb, paint.a);
  colour *= 0.36 + 0.5 * fine.a + 0.36 * broad.a + 0.42 * texture(u_noise, Askew(at) / 37.0).a;
  colour *= 1.0 - 0.7 * textureLod(u_wear, at / map.xy, 0.0).r;
  // Woods on the hills round the map.
  float outside = distance(at, clamp(at, vec2(0), map.xy));
  float wooded = smoothstep(30.0, 90.0, outside) * smoothstep(0.44, 0.54, vast.b * 0.7 + broad.b * 0.3);
  colour = mix(colour * (1.0 - 0.22 * smoothstep(0.0, 2.0, outside)), vec3(0.028, 0.065, 0.026) * (0.4 + broad.a * 1.2), wooded * 0.85);
#endif
  colour = mix(colour, vec3(0.75), skylight.w * 0.7);
  float cloud = smoothstep(0.52, 0.66, textureLod(u_noise, (at + Seconds() * vec2(3, 1)) / 900.0, 0.0).r);
  vec3 light = colour * Daylight(normal, Sunshine(v_world, normal) * (1.0 - 0.3 * cloud));
  o_colour = vec4(Develop(ThroughAir(UnderFog(light, v_world), v_world)), 1);
}
#endif
