// An animated mesh. Variants: PLAIN, SHADOW, SPRITE_BAKE and PORTRAIT.

VARYING vec3 v_world;
VARYING vec3 v_local;
VARYING vec3 v_normal;
VARYING vec4 v_colour;  // And the team mask.
VARYING vec4 v_uv;      // And whether the texture counts, and its alpha cutoff.
flat VARYING vec3 v_team;
flat VARYING vec3 v_elements;
flat VARYING vec4 v_inputs;  // Glow, dissolve, translucency and death.

#ifdef VERTEX
layout(location = 0) in vec3 i_position;
layout(location = 1) in vec3 i_frames;
layout(location = 2) in vec4 i_weights;  // Then glow and dissolve.
layout(location = 3) in vec4 i_elements;
layout(location = 4) in vec4 i_bytes;
layout(location = 5) in vec2 a_uv;
layout(location = 6) in vec4 a_colour;
layout(location = 7) in vec4 a_textured;

uniform highp usampler2D u_animation;
uniform vec3 u_low;
uniform vec3 u_size;
uniform int u_vertices;
uniform vec2 u_square;
uniform mat4 u_matrix;
uniform vec2 u_outline;
uniform vec3 u_team;

// A position, as shares of the box, and a normal.
mat2x3 Key(int frame) {
  int i = frame * u_vertices + gl_VertexID;
  uvec4 texel = texelFetch(u_animation, ivec2(i & 4095, i >> 12), 0);
  vec2 e = vec2(texel.w & 255u, texel.w >> 8) / 127.0 - 1.0;
  vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
  if (n.z < 0.0) n.xy = (1.0 - abs(e.yx)) * (step(0.0, e) * 2.0 - 1.0);
  return mat2x3(vec3(texel.xyz) / 65535.0, n);
}

mat2x3 Blend(mat2x3 a, mat2x3 b, float share) { return a + (b - a) * share; }

// Rounding up never passes a clip's last frame, which is a whole one.
mat2x3 Sample(float frame) { return Blend(Key(int(frame)), Key(int(ceil(frame))), fract(frame)); }

void main() {
  mat2x3 pose = Sample(i_frames.x);
  if (i_weights.x > 0.0) pose = Blend(pose, Sample(i_frames.y), i_weights.x);
  if (i_weights.y > 0.0) pose = Blend(pose, Sample(i_frames.z), i_weights.y);
  float yaw = YawOf(i_bytes);
  mat3 turn = mat3(cos(yaw), sin(yaw), 0, -sin(yaw), cos(yaw), 0, 0, 0, 1);
  v_local = u_low + u_size * pose[0];
  v_world = i_position + turn * v_local;
  v_normal = turn * pose[1];
  v_colour = vec4(Linear(a_colour.rgb), a_colour.a);
  v_uv = vec4(a_uv, a_textured.xy);
  v_elements = i_elements.xyz;
  v_inputs = vec4(i_weights.zw, IsTranslucent(i_bytes), i_elements.w == 0.0);

#if defined(SHADOW)
  gl_Position = to_shadow * vec4(v_world, 1);
#elif defined(SPRITE_BAKE)
  // The instance's position is its cell. It is seen from the south, at the cell's tilt.
  float tilt = (floor(i_position.x / 8.0) + 0.5) * kSpriteTilt;
  vec3 p = (turn * v_local - vec3(0, 0, u_square.x)) / u_square.y;
  vec2 in_cell = vec2(p.x, p.z * cos(tilt) + p.y * sin(tilt));
  vec2 on_sheet = (i_position.xy + 0.5 + clamp(in_cell, -0.48, 0.48)) / kSpriteCells;
  gl_Position = vec4(on_sheet * 2.0 - 1.0, (p.y * cos(tilt) - p.z * sin(tilt)) * 0.3, 1);
#elif defined(PORTRAIT)
  v_team = Linear(u_team);
  gl_Position = u_matrix * vec4(v_world, 1);
  float way = float(gl_InstanceID) * kTurn / 6.0;
  gl_Position.xy += vec2(cos(way), sin(way)) * u_outline * gl_Position.w;
#else
  v_team = TeamOf(i_bytes);
  gl_Position = view_projection * vec4(v_world, 1);
#endif
}

#else
uniform sampler2D u_colour;
uniform vec4 u_ink;
layout(location = 0) out vec4 o_colour;

// It discards a cut-out's pixel.
vec3 Base() {
  vec4 texel = texture(u_colour, v_uv.xy);
  if (texel.a < v_uv.w - 0.001) discard;
  return v_colour.rgb * mix(vec3(1), texel.rgb, v_uv.z);
}

float Dye(vec3 base) { return 0.08 + 0.68 * sqrt(Brightness(base)); }
vec3 Dyed(vec3 base) { return mix(base, v_team * Dye(base), v_colour.a); }

// Below zero where the body has dissolved.
float Solidity() {
  float grain = textureLod(u_noise, (v_local.xy + v_local.yx * 0.4 + v_local.z * vec2(0.7, -0.9)) * 0.3, 0.0).g;
  return smoothstep(0.2, 0.8, grain) + 0.1 - v_inputs.y * 1.11;
}

// Greys are taken for steel and bright yellows for gold.
float Polish(vec3 base) {
  float most = max(base.r, max(base.g, base.b));
  float grey = FadeOut(0.25, 0.45, 1.0 - min(base.r, min(base.g, base.b)) / max(most, 0.01));
  float gold = FadeOut(0.15, 0.25, base.b / max(base.g, 0.01)) * smoothstep(0.25, 0.35, base.g);
  return max(grey * smoothstep(0.1, 0.25, most), gold) * (1.0 - v_colour.a);
}

#if defined(SHADOW)
void main() {
  if (v_inputs.y > 0.5 || v_inputs.z > 0.0) discard;
  if (v_uv.w > 0.0 && textureLod(u_colour, v_uv.xy, 0.0).a < v_uv.w - 0.001) discard;
}

#elif defined(SPRITE_BAKE)
layout(location = 1) out vec4 o_team;

void main() {
  vec3 base = Base();
  float shade = (0.72 + 0.28 * normalize(v_normal).z) * mix(0.55, 1.0, smoothstep(0.0, 1.3, v_local.z));
  // Square roots, as eight bits are too few for dark linear colours.
  o_colour = vec4(sqrt(base * shade * (1.0 - 0.5 * Polish(base))) * (1.0 - v_colour.a), 1);
  o_team = vec4(sqrt(Dye(base) * shade) * v_colour.a);
}

#elif defined(PORTRAIT)
void main() {
  vec3 base = Base();
  vec3 normal = normalize(v_normal);
  vec3 light = vec3(0.5, 0.54, 0.65) * (0.8 + 0.3 * normal.z) +
               vec3(1.6, 1.45, 1.2) * max(dot(normal, vec3(0.6, -0.55, 0.58)), 0.0) +
               vec3(0.5, 0.7, 1.1) * max(dot(normal, vec3(-0.3, 0.9, 0.3)), 0.0);
  float alpha = u_ink.a < 0.0 ? 0.4 * FadeOut(0.0, 0.25, v_local.z * -u_ink.a) : 1.0;
  o_colour = u_ink.a > 0.0 ? u_ink : vec4(Develop(Dyed(base) * light), 1) * alpha;
}

#else
void main() {
  vec3 base = Base();
  float solidity = v_inputs.y > 0.0 ? Solidity() : 1.0;
  if (solidity < 0.0 || v_inputs.z * 0.5 > Stipple(gl_FragCoord.xy)) discard;

  vec3 normal = normalize(v_normal);
  vec3 to_eye = normalize(eye.xyz - v_world);
  float sunshine = Sunshine(v_world, normal);
  float polish = max(Polish(base), v_elements.x);
  vec3 colour = Lifeless(Afflicted(Dyed(base), v_elements), v_inputs.w);
  // Legs stand in the shade of the crowd.
  float open = mix(mix(0.4, 0.7, v_inputs.w), 1.0, smoothstep(0.0, 1.5, v_local.z));
  vec3 light = colour * (Daylight(normal, sunshine) + skylight.rgb * 0.45 * max(dot(normal, to_eye), 0.0)) *
               open * (1.0 - 0.55 * polish);
  float glint = pow(max(dot(normal, normalize(to_eye + to_sun.xyz)), 0.0), 28.0);
  light += sunlight.rgb * glint * sunshine * mix(vec3(0.03), colour + 0.3, polish);
  float rim = pow(1.0 - max(dot(normal, to_eye), 0.0), 3.0);
  light += rim * (haze.rgb * 0.16 * open + vec3(0.5, 0.9, 1.6) * v_inputs.z);

  float flicker = textureLod(u_noise, vec2(v_local.x + v_local.y, v_local.z - Seconds() * 1.5) * 0.25, 0.0).g;
  light += Emitted(v_inputs.x, v_elements, smoothstep(0.4, 0.7, flicker));
  light += vec3(3.0, 1.3, 0.3) * FadeOut(0.0, 0.09, solidity);
  o_colour = vec4(Develop(ThroughAir(light, v_world)), 1);
}
#endif
#endif
