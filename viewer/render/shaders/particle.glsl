// A Particle, on a quad.

VARYING vec2 v_corner;
flat VARYING vec4 v_colour;
flat VARYING vec3 v_shape;  // Then a ring's width, and a number of its own.

const float kPuff = 0.0, kStreak = 1.0, kArrow = 2.0, kRing = 3.0, kPool = 4.0;

#ifdef VERTEX
layout(location = 0) in vec4 i_position;
layout(location = 1) in vec4 i_tail;
layout(location = 2) in vec4 i_colour;

void main() {
  v_corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  vec3 at = i_position.xyz;
  vec3 to_eye = normalize(eye.xyz - at);
  float pixel = distance(eye.xyz, at) / eye.w;
  // What is thinner than a pixel is drawn wider and fainter.
  float size = max(i_position.w, pixel * 0.7);
  v_colour = i_colour * sqrt(i_position.w / size);
  v_shape = vec3(i_tail.w, max(i_tail.x, 1.5 * pixel / size), float(gl_InstanceID % 16) * 0.37);

  if (i_tail.w >= kRing) {
    at += vec3(v_corner * size, 0.08);
    at += normalize(eye.xyz - at) * min(0.25 * size, 0.5);
  } else if (i_tail.w == kPuff) {
    vec3 right = normalize(cross(vec3(0.001, 0, 1), to_eye));
    at += (right * v_corner.x + cross(to_eye, right) * v_corner.y + to_eye * 0.7) * size;
  } else {
    at += normalize(cross(i_tail.xyz, to_eye)) * v_corner.x * size + i_tail.xyz * (v_corner.y * 0.5 + 0.5);
  }
  gl_Position = view_projection * vec4(at, 1);
}

#else
out vec4 o_colour;

void main() {
  float radius = length(v_corner);
  vec4 colour = v_colour;
  if (v_shape.x == kStreak) {
    colour *= (1.0 - v_corner.x * v_corner.x) * (0.5 - 0.5 * v_corner.y);
  } else if (v_shape.x == kArrow) {
    bool feather = v_corner.y > 0.6;
    colour.rgb *= (feather ? vec3(0.95) : vec3(0.26, 0.18, 0.1)) * min(Brightness(sunlight.rgb) + 0.2, 1.0);
    colour *= FadeOut(feather ? 0.8 : 0.3, 1.0, abs(v_corner.x));
  } else if (v_shape.x == kRing) {
    float inward = (1.0 - radius) / v_shape.y;
    colour *= smoothstep(0.0, 0.3, inward) * FadeOut(0.6, 1.3, inward);
  } else {
    float ragged = textureLod(u_noise, v_corner * 0.12 + v_shape.z, 0.0).g;
    colour *= FadeOut(0.7, 1.0, radius) * FadeOut(0.2, 0.95, radius + (ragged - 0.5) * 1.5);
  }
  o_colour = colour;
}
#endif
