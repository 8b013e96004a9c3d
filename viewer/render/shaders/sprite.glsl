// The farthest agents, as points. Variants: PLAIN and SHADOW.

flat VARYING vec4 v_cell;  // Then the mip level, and the least cover that shows.
flat VARYING vec3 v_team;
flat VARYING vec4 v_light;  // And how far it is only a dot of the team's colour.
flat VARYING vec4 v_added;  // And the share of pixels to leave out.
flat VARYING vec3 v_elements;
flat VARYING float v_dead;

#ifdef VERTEX
layout(location = 0) in vec3 i_position;
layout(location = 1) in vec3 i_frames;
layout(location = 2) in vec4 i_weights;
layout(location = 3) in vec4 i_elements;
layout(location = 4) in vec4 i_bytes;
uniform vec2 u_square;

void main() {
  vec3 centre = i_position + vec3(0, 0, u_square.x);
#ifdef SHADOW
  gl_Position = i_elements.w > 0.0 ? to_shadow * vec4(centre, 1) : vec4(2, 2, 2, 1);
  gl_PointSize = max(u_square.y * 0.36 / to_sun.w, 1.0);
#else
  vec3 to_eye = normalize(eye.xyz - centre);
  gl_Position = view_projection * vec4(centre + to_eye * u_square.x, 1);
  float pixels = u_square.y * eye.w / gl_Position.w;
  gl_PointSize = max(pixels, 1.5);

  float yaw = YawOf(i_bytes) - atan(to_eye.x, -to_eye.y);
  float tilt = clamp(floor(asin(to_eye.z) / kSpriteTilt), 0.0, 2.0);
  float dot_like = FadeOut(2.5, 9.0, pixels);
  v_cell = vec4(mod(round(yaw / kTurn * 8.0), 8.0) + 8.0 * tilt, i_frames.x,
                clamp(log2(32.0 / pixels) - 0.5, 0.0, 4.0), mix(0.38, 0.04, dot_like));
  v_team = TeamOf(i_bytes);
  v_elements = i_elements.xyz;
  v_dead = float(i_elements.w == 0.0);

  // The air adds to a colour and dims it, so two samples give both parts.
  vec3 air = ThroughAir(vec3(0), centre);
  vec3 light = skylight.rgb * 1.3 + sunlight.rgb * (0.34 + 0.26 * dot(to_eye, to_sun.xyz));
  v_light = vec4(ThroughAir(light, centre) - air, dot_like * 0.8);
  v_added = vec4(air + Emitted(i_weights.z, v_elements, 0.5) * 0.6 + vec3(0.1, 0.2, 0.35) * IsTranslucent(i_bytes),
                 max(i_weights.w, IsTranslucent(i_bytes) * 0.5));
#endif
}

#elif defined(SHADOW)
void main() {
  if (length(gl_PointCoord - 0.5) > 0.55) discard;
}

#else
uniform sampler2D u_colour;
uniform sampler2D u_team_mask;
out vec4 o_colour;

void main() {
  vec2 uv = (v_cell.xy + vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y)) / kSpriteCells;
  vec4 plain = textureLod(u_colour, uv, v_cell.z);
  if (plain.a < v_cell.w || v_added.a > Stipple(gl_FragCoord.xy)) discard;
  vec3 root = (plain.rgb + sqrt(v_team) * textureLod(u_team_mask, uv, v_cell.z).r) / plain.a;
  vec3 colour = Lifeless(Afflicted(mix(root * root, v_team * 0.7, v_light.a), v_elements), v_dead);
  o_colour = vec4(Develop(colour * v_light.rgb + v_added.rgb), 1);
}
#endif
