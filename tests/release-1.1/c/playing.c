// Checks of the lobby, and of what a HUD reads and orders.

#include "match.h"

News news;

void HearEvents(void) {
  GET(phalanx_event, events, phalanx_get_events, client);
  for (const phalanx_event* event = events; event < events + events_count; ++event) {
    if (event->kind == PHALANX_EVENT_WANTS_TOKEN) ++news.token_requests;
    if (event->kind == PHALANX_EVENT_REFUSAL) news.refused_order = (uint32_t)event->values[0];
    if (event->kind == PHALANX_EVENT_CHAT) {
      CHECK(SAME(event->name, "Ada") && SAME(event->text, "good luck"));
      CHECK(event->values[0] == 0 && event->values[1] == PHALANX_TO_ALL);
      ++news.chats;
    }
    if (event->kind == PHALANX_EVENT_PING) {
      CHECK(event->position[0] == 12.5 && event->position[1] == 30);
      CHECK(event->values[1] == PHALANX_TO_TEAM);
      ++news.pings;
    }
  }
}

void Act(uint32_t action, const char* argument, double value) {
  const phalanx_argument arguments[] = {{"action", action}, {argument, value}};
  OK(phalanx_order(client, "act", arguments, argument != NULL ? 2 : 1, NULL));
}

phalanx_match Match(void) {
  phalanx_match* match = SIZED(phalanx_match);
  OK(phalanx_get_match(client, match));
  return *match;
}

static const phalanx_player* Player(void) {
  GET(phalanx_player, players, phalanx_get_players, client);
  return players_count == 1 ? players : NULL;
}

void CheckLobby(void) {
  OK(phalanx_say(client, PHALANX_TO_ALL, "good luck"));
  OK(phalanx_ping(client, PHALANX_TO_TEAM, 12.5F, 30));
  PLAY_UNTIL(news.chats == 1 && news.pings == 1 && Player() != NULL);
  CHECK(SAME(Player()->name, "Ada") && Player()->slot == 0 && Player()->team == 0);
  CHECK(Player()->connected && !Player()->ready && standing.phase == PHALANX_LOBBY);
  OK(phalanx_set_ready(client, 1));
  PLAY_UNTIL(standing.phase == PHALANX_RUNNING && standing.tick > 30 && Player()->ready);
  CHECK(NEAR(Match().seconds_left, 200 - standing.tick / 30.0, 0.01));
}

void CheckGround(void) {
  const uint8_t* bytes = NULL;
  OK(phalanx_get_ground(client, &bytes));
  CHECK(bytes[0] == 0 && bytes[1] != 0 && SAME(NameOf("terrain", bytes[1] - 1), "mud"));
  float height = 0;
  OK(phalanx_get_height(client, 30, 30, &height));
  CHECK(height == 2);
  uint64_t size = 0;
  OK(phalanx_get_file(client, "ui/menu.txt", &bytes, &size));
  CHECK(size == 6 && memcmp(bytes, "Begin\n", 6) == 0);
}

// The squads are numbered as the scenario's armies are.
static const phalanx_squad* Squad(uint32_t number) {
  GET(phalanx_squad, squads, phalanx_get_squads, client);
  CHECK(number < squads_count && squads[number].squad == number);
  return squads + number;
}

static const phalanx_banner* Banner(uint32_t team, const char* unit) {
  GET(phalanx_banner, banners, phalanx_get_banners, client);
  for (const phalanx_banner* one = banners; one < banners + banners_count; ++one) {
    if (one->team == team && SAME(NameOf("units", one->unit), unit)) return one;
  }
  return NULL;
}

void CheckBanners(void) {
  PLAY_UNTIL(Banner(1, "straw") != NULL && Banner(0, "guard") != NULL);
  const phalanx_banner *own = Banner(0, "guard"), *enemy = Banner(1, "straw");
  CHECK(own->squad == 1 && own->count == 4 && own->morale == 100 && !own->routing);
  CHECK(own->order == PHALANX_ORDER_HOLD && own->stance == PHALANX_STANCE_HOLD_FIRE);
  CHECK(NEAR(own->facing, 90, 6) && NEAR(own->centre[0], 40, 2) && NEAR(own->centre[1], 12, 2));
  CHECK(enemy->id != own->id && enemy->squad == PHALANX_NONE && Banner(1, "butt") == NULL);
  CHECK(enemy->order == PHALANX_ORDER_UNKNOWN && enemy->stance == PHALANX_STANCE_UNKNOWN);
}

static void OrderGuards(const char* command, uint32_t arguments, double y, uint32_t shown) {
  const phalanx_argument to[] = {{"squad", 1}, {"x", 40}, {"y", y}};
  OK(phalanx_order(client, command, to, arguments, NULL));
  PLAY_UNTIL(Squad(1)->order == shown);
}

void CheckSquads(void) {
  CHECK(Squad(0)->formation == PHALANX_LINE && Squad(1)->formation == PHALANX_WEDGE);
  CHECK(Squad(2)->formation == PHALANX_COLUMN && Squad(3)->formation == PHALANX_LOOSE);
  CHECK(Squad(1)->morale == 100 && !Squad(1)->routing && NEAR(Squad(1)->facing, 90, 6));
  OrderGuards("move", 3, 50, PHALANX_ORDER_MOVE);
  CHECK(NEAR(Squad(1)->destination[0], 40, 2) && NEAR(Squad(1)->destination[1], 50, 2));
  OrderGuards("attack", 3, 52, PHALANX_ORDER_ATTACK);
  OrderGuards("fall_back", 3, 4, PHALANX_ORDER_FALL_BACK);
  OrderGuards("patrol", 3, 50, PHALANX_ORDER_PATROL);
  OrderGuards("stop", 1, 0, PHALANX_ORDER_STOP);
  const phalanx_argument stance[] = {{"squad", 1}, {"stance", PHALANX_STANCE_DEFENSIVE}};
  OK(phalanx_order(client, "stance", stance, 2, NULL));
  PLAY_UNTIL(Squad(1)->stance == PHALANX_STANCE_DEFENSIVE);
  CHECK(Squad(0)->stance == PHALANX_STANCE_AGGRESSIVE);

  const uint32_t last = standing.last_order;
  OK(phalanx_order(client, "hold", &(phalanx_argument){"squad", 4000}, 1, NULL));
  PLAY_UNTIL(news.refused_order != 0);
  CHECK(news.refused_order == last + 1 && standing.last_order == last + 1);
}

static double Gold(void) {
  GET(double, stocks, phalanx_get_resources, client);
  return stocks_count == 1 ? stocks[0] : -1;
}

static const phalanx_action* TowerAction(void) {
  GET(phalanx_action, actions, phalanx_get_actions, client);
  CHECK(actions_count == 5 && actions[kTriumph].action == kTriumph);
  return actions + kTower;
}

static const phalanx_structure* Structure(const char* type) {
  GET(phalanx_structure, structures, phalanx_get_structures, client);
  for (const phalanx_structure* one = structures; one < structures + structures_count; ++one) {
    if (SAME(NameOf("structures", one->type), type)) return one;
  }
  return NULL;
}

void CheckBuilding(void) {
  CHECK(Gold() == 100 && SAME(TowerAction()->refusal, "") && TowerAction()->price[0] == 60);
  const phalanx_argument place[] = {{"action", kTower}, {"x", 26}, {"y", 26}};
  OK(phalanx_order(client, "act", place, 3, NULL));
  PLAY_UNTIL(Gold() == 40 && Structure("tower") != NULL);
  const phalanx_action* action = TowerAction();
  CHECK(SAME(action->refusal, "cooling_down") && action->pending == 1 && action->done == 0);
  CHECK(action->cooldown > 0 && action->cooldown <= 2 && NEAR(action->seconds_left, 4, 2));
  const phalanx_structure tower = *Structure("tower"), gate = *Structure("gate");
  CHECK(tower.from[0] == 24 && tower.from[1] == 24 && tower.to[0] == 28 && tower.to[1] == 28);
  CHECK(tower.team == 0 && tower.height == 9 && tower.health < 1 && tower.id != gate.id);
  CHECK((tower.flags & PHALANX_RISING) != 0 && (gate.flags & PHALANX_OPEN) != 0);
  PLAY_UNTIL(TowerAction()->done == 1 && (Structure("tower")->flags & PHALANX_RISING) == 0);
  CHECK(Structure("tower")->id == tower.id && SAME(TowerAction()->refusal, "cannot_afford"));
}

static const phalanx_hero* Hero(void) {
  phalanx_hero* hero = SIZED(phalanx_hero);
  OK(phalanx_get_hero(client, hero));
  return hero;
}

void CheckHeroAndRespawn(void) {
  // The sixth skill is a dash of 7 m in 0.3 s.
  GET(phalanx_path_point, path, phalanx_preview_skill, client, 6, 0, 5);
  CHECK(path_count >= 9 && NEAR(path[0].seconds, 1 / 30.0, 0.001));
  CHECK(NEAR(path[path_count - 1].position[0], 10, 0.3));
  CHECK(NEAR(path[path_count - 1].position[1], 17, 1.5));

  phalanx_input* input = SIZED(phalanx_input);
  input->direction[0] = 1;
  input->aim[1] = 5;
  input->face_aim = 1;
  OK(phalanx_steer(client, input));
  PLAY_UNTIL(Hero()->position[0] > 14);
  CHECK(NEAR(Hero()->yaw, 90, 5) && Match().respawn_seconds == -1);
  Act(kRegicide, "target", Hero()->agent);
  PLAY_UNTIL(Match().respawn_seconds >= 0);
  CHECK(NEAR(Match().respawn_seconds, 100, 10));
}
