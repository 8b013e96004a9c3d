// Walls, gates, houses, rocks and trees. Variants: PLAIN and SHADOW.

VARYING vec3 v_world;
flat VARYING vec3 v_normal;
flat VARYING vec4 v_colour;  // And its Surface.

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_colour;

void main() {
  v_world = a_position;
  v_normal = a_normal;
  v_colour = vec4(Linear(a_colour.rgb), a_colour.a * 255.0);
#ifdef SHADOW
  gl_Position = to_shadow * vec4(a_position, 1);
#else
  gl_Position = view_projection * vec4(a_position, 1);
#endif
}

#elif defined(SHADOW)
void main() {}

#else
out vec4 o_colour;

// The shade of staggered blocks with joints between them. It evens out where they are too small.
float Courses(vec2 at, vec2 block, float pixel) {
  vec2 p = at / block;
  p.x += 0.5 * floor(p.y);
  vec2 to_joint = (0.5 - abs(fract(p) - 0.5)) * block;
  float face = smoothstep(0.0, 0.03 + pixel, min(to_joint.x, to_joint.y));
  float shade = (0.75 + 0.4 * Hash(floor(p)).x) * (0.5 + 0.5 * face);
  return mix(shade, 0.85, smoothstep(0.2, 0.9, pixel / min(block.x, block.y)));
}

vec3 HalfTimbered(vec3 plaster, vec2 at) {
  vec2 bay = abs(fract(at / 2.0) - 0.5) * 2.0;
  if (max(bay.x, bay.y) > 0.88) return vec3(0.09, 0.05, 0.025);
  bool window = bay.x < 0.35 && bay.y < 0.4 && Hash(floor(at / 2.0)).x > 0.55;
  return window ? vec3(0.02, 0.025, 0.035) : plaster;
}

void main() {
  vec3 normal = v_normal;
  vec2 at = abs(normal.z) > 0.95 ? v_world.xy : vec2(abs(normal.x) > abs(normal.y) ? v_world.y : v_world.x, v_world.z);
  float pixel = distance(v_world, eye.xyz) / eye.w;
  vec4 grain = texture(u_noise, at / 14.0);
  vec3 colour = v_colour.rgb * (0.75 + 0.5 * grain.g);
  int surface = int(v_colour.a + 0.5);
  if (surface == 1) colour *= Courses(at, abs(normal.z) > 0.95 ? vec2(1) : vec2(1, 0.5), pixel) * 0.8;
  if (surface == 2) colour *= Courses(at.yx, vec2(9, 0.4), pixel);
  if (surface == 3) colour *= Courses(at, vec2(0.45, 0.25), pixel);
  if (surface == 4) colour = mix(colour * (0.4 + 0.8 * grain.a), vec3(0.1, 0.15, 0.04), smoothstep(0.62, 0.8, normal.z * 0.5 + grain.b * 0.55));
  if (surface == 5) colour = HalfTimbered(colour * 0.8, at);
  colour = mix(colour, vec3(0.75), skylight.w * 0.7 * smoothstep(0.4, 0.7, normal.z));
  vec3 light = colour * Daylight(normal, Sunshine(v_world, normal));
  o_colour = vec4(Develop(ThroughAir(UnderFog(light, v_world + normal * 3.0), v_world)), 1);
}
#endif
