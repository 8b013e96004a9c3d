// Checks of what a client knows, and of what it can do.

#include "checks.h"

static double formed_at;  // The tick of the last `rout`.

void HearEvents(void) {
  phalanx_list* list = LIST(phalanx_event);
  OK(phalanx_get_events(client, list));
  for (uint32_t i = 0; i < list->count; ++i) {
    const phalanx_event* event = (const phalanx_event*)list->items + i;
    CHECK(event->kind != PHALANX_EVENT_DESYNC);
    if (event->kind == PHALANX_EVENT_NOTICE) CHECK(*event->text != 0);
    if (event->kind == PHALANX_EVENT_REFUSAL) {
      CHECK(SAME(event->name, "hold") && SAME(event->text, "not_yours"));
      ++heard.refusals;
    }
    if (event->kind != PHALANX_EVENT_BATTLE) continue;
    CHECK(event->value_count >= 2 && event->values[0] == event->agent && event->tick > 0);
    if (SAME(event->name, "death")) {
      CHECK(AT(event->position, 60, 10, 2));
      ++heard.deaths;
    } else {
      CHECK(SAME(event->name, "rout") && event->value_count == 2 && event->values[1] == 2.5);
      formed_at = event->tick;
      ++heard.routs;
    }
  }
}

static double Cell(const char* table, uint32_t row, const char* column) {
  phalanx_list* list = LIST(double);
  OK(phalanx_get_cell(client, table, row, column, list));
  CHECK(list->count == 1);
  return *(double*)list->items;
}

void CheckTables(void) {
  phalanx_map* map = SIZED(phalanx_map);
  OK(phalanx_get_map(client, map));
  CHECK(map->version > 0 && map->columns == 60 && map->rows == 15 && map->cell_size == 4);
  CHECK(map->walls[0] == 1 && map->walls[1] == 0 && map->wall_height > 0);
  CHECK(map->heights[0] == 2 && map->heights[60 * 15 - 1] == 2);

  const char* text = NULL;
  CHECK(SAME(NameOf("slots", 1), "blue-1") && SAME(NameOf("gates", 0), "postern"));
  CHECK(phalanx_get_name(client, "teams", 2, &text) == PHALANX_ERROR_ABSENT);
  CHECK(Cell("slots", 1, "hero") == PHALANX_NONE && Cell("slots", 1, "team") == 1);
  OK(phalanx_translate(client, "unit.archer", &text));
  CHECK(SAME(text, "弓箭手"));

  phalanx_list none = {NULL, sizeof(double), 0, 0};
  CHECK(phalanx_get_cell(client, "slots", 0, "team", &none) == PHALANX_ERROR_SHORT_BUFFER);
  CHECK(none.count == 1);
}

static const phalanx_hero* Hero(void) {
  phalanx_hero* hero = SIZED(phalanx_hero);
  phalanx_get_hero(client, hero);
  return hero;
}

static void Steer(uint32_t buttons, float north, float aim_east) {
  phalanx_input* input = SIZED(phalanx_input);
  input->buttons = buttons;
  input->direction[1] = north;
  input->aim[0] = aim_east;
  OK(phalanx_steer(client, input));
}

// Presses a button now and then, until the hero is free to act on it.
static void Press(uint32_t button, int polls, float aim_east) {
  if (polls % 200 == 0) Steer(button, 0, aim_east);
}

static const phalanx_buff* FirstBuff(void) {
  phalanx_list* list = LIST(phalanx_buff);
  OK(phalanx_get_buffs(client, list));
  return list->count > 0 ? list->items : NULL;
}

void CheckHero(void) {
  UNTIL(Hero()->steered == 1 && FindInstance("hero", PHALANX_HERO) != NULL);
  const phalanx_hero* hero = Hero();
  CHECK(hero->agent == FindInstance("hero", PHALANX_HERO)->agent);
  CHECK(SAME(NameOf("units", hero->unit), "hero") && AT(hero->position, 10, 10, 2));
  CHECK(hero->health == 500 && hero->resource == 80 && Cell("units", hero->unit, "health") == 500);
  CHECK(SAME(NameOf("skills", hero->skills[1]), "war_cry") && hero->skills[5] == PHALANX_NONE);
  CHECK(hero->cooldowns[1] == 0 && FirstBuff() == NULL);

  Steer(0, 1, 0);
  UNTIL(Hero()->position[1] > 12);
  CHECK(NEAR(Hero()->yaw, 90, 5));
  UNTIL((Press(PHALANX_JUMP, polls, 0), Hero()->position[2] > 2.2));
  UNTIL((Press(PHALANX_DASH, polls + 50, 5), Hero()->position[0] > 14));
  UNTIL((Press(PHALANX_SKILL_1 << 1, polls + 150, 0), FirstBuff() != NULL));
  const phalanx_buff* buff = FirstBuff();
  CHECK(SAME(NameOf("buffs", buff->buff), "inspired") && buff->stacks == 1);
  CHECK(buff->seconds_left > 240 && buff->seconds_left <= 300);
  CHECK(Hero()->cooldowns[1] > 340 && Hero()->cooldowns[1] <= 400);
}

static const phalanx_squad* SquadOf(const char* unit) {
  phalanx_list* list = LIST(phalanx_squad);
  OK(phalanx_get_squads(client, list));
  for (uint32_t i = 0; i < list->count; ++i) {
    const phalanx_squad* squad = (const phalanx_squad*)list->items + i;
    if (SAME(NameOf("units", squad->unit), unit)) return squad;
  }
  return NULL;
}

static const phalanx_gate* Gate(void) {
  phalanx_list* list = LIST(phalanx_gate);
  OK(phalanx_get_gates(client, list));
  CHECK(list->count == 1);
  return list->items;
}

void CheckOrders(void) {
  UNTIL(SquadOf("archer") != NULL);
  const phalanx_squad* archers = SquadOf("archer");
  CHECK(archers->squad == 0 && archers->alive == 6 && !archers->is_hero && archers->fighting <= 1);
  CHECK(NEAR(archers->centre[0], 20, 3) && NEAR(archers->centre[1], 40, 3));
  CHECK(SquadOf("hero")->is_hero && !SquadOf("butt")->fighting);

  const phalanx_gate* gate = Gate();
  CHECK(gate->from[0] == 100 && gate->from[1] == 8 && gate->to[0] == 104 && gate->to[1] == 20);
  CHECK(!gate->open && heard.deaths == 0);
  const phalanx_argument open[] = {{.name = "gate", .value = 0}, {.name = "open", .value = 1}};
  const phalanx_argument foreign = {"squad", 4000};
  OK(phalanx_order(client, "gate", open, 2, NULL));
  OK(phalanx_order(client, "hold", &foreign, 1, NULL));
  UNTIL(Gate()->open && heard.deaths == 1 && heard.refusals == 1);
}

// An agent's first value in a column, or -1.
static double ValueOf(const char* column, uint32_t agent) {
  phalanx_list* list = LIST(double);
  return phalanx_get_column(client, column, agent, list) == PHALANX_OK ? *(double*)list->items : -1;
}

// The game's names must mean the game's things, and the standard library has none of them.
void CheckGame(int has_game) {
  const uint32_t archer = FindInstance("archer", 0)->agent;
  if (!has_game) {
    CHECK(phalanx_get_column(client, "game_age", archer, LIST(double)) == PHALANX_ERROR_ARGUMENT);
    return;
  }
  UNTIL(ValueOf("ready_at", archer) == 77);
  const phalanx_argument form[] = {{"squad", 0}, {"delay", 2.5}};
  const phalanx_argument stance = {"kind", 2};
  OK(phalanx_order(client, "form", form, 2, NULL));
  OK(phalanx_order(client, "stance", &stance, 1, "steady"));
  UNTIL(heard.routs == 6 && ValueOf("ready_at", archer) == formed_at + 75);
  UNTIL(ValueOf("game_stance", PHALANX_NONE) == 2 && ValueOf("game_medals", archer) == archer);
}
