// One triangle behind everything.

VARYING vec3 v_ray;

#ifdef VERTEX
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  v_ray = (to_ray * vec4(corner, 0, 1)).xyz;
  gl_Position = vec4(corner, 1, 1);
}

#else
out vec4 o_colour;

void main() {
  vec3 ray = normalize(v_ray);
  float up = max(ray.z, 0.0);
  vec3 light = mix(HazeTowards(ray), zenith.rgb, 1.0 - exp(-up * 4.5));
  light += sunlight.rgb * smoothstep(0.9985, 0.9995, dot(ray, to_sun.xyz)) * 4.0;

  vec2 overhead = ray.xy / (up + 0.12) * 0.09 + Seconds() * 0.001;
  vec4 noise = textureLod(u_noise, overhead, 0.0);
  float thickness = noise.r * 0.7 + noise.b * 0.3 + zenith.w * 0.25;
  vec3 cloud = mix(sunlight.rgb * 0.55 + skylight.rgb, haze.rgb * 0.7, smoothstep(0.55, 0.8, thickness));
  light = mix(light, cloud, smoothstep(0.5, 0.62, thickness) * smoothstep(0.0, 0.12, up) * 0.9);
  o_colour = vec4(Develop(light), 1);
}
#endif
