// A ring under each hero and each member of a selected squad. Other agents' squares have no size.
shader_type spatial;
render_mode skip_vertex_transform, unshaded, cull_disabled;

#include "common.gdshaderinc"
#include "instance.gdshaderinc"

uniform sampler2D selected : hint_default_black, filter_nearest;  // By squad, 256 to a row.
uniform int own_team;

varying flat vec3 colour;

void vertex() {
	Agent agent = read_agent(INSTANCE_ID);
	bool is_selected = agent.team == own_team &&
			texelFetch(selected, ivec2(agent.squad & 255, agent.squad >> 8), 0).r > 0.5;
	float side = agent.health == 0.0 ? 0.0 : (agent.is_hero ? 2.2 : (is_selected ? 1.05 : 0.0));
	vec3 world = agent.position + vec3(VERTEX.x * side, 0.15, VERTEX.y * side);
	VERTEX = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	colour = is_selected ? vec3(0.25, 0.9, 0.2) : team_colour(agent.team) + 0.1;
}

void fragment() {
	if (abs(length(UV - 0.5) - 0.45) > 0.045) {
		discard;
	}
	ALBEDO = to_output(colour);
}
