// Dear ImGui's triangles.

VARYING vec2 v_uv;
VARYING vec4 v_colour;

#ifdef VERTEX
layout(location = 0) in vec2 a_position;
layout(location = 1) in vec2 a_uv;
layout(location = 2) in vec4 a_colour;
uniform vec2 u_size;

void main() {
  v_uv = a_uv;
  v_colour = vec4(a_colour.rgb, 1) * a_colour.a;
  gl_Position = vec4((a_position / u_size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}

#else
uniform sampler2D u_colour;
out vec4 o_colour;

void main() { o_colour = v_colour * texture(u_colour, v_uv); }
#endif
