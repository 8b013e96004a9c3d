// A program that uses all of release 1.0's C interface, on a server that plays battle/yard.toml.
//
//   PROGRAM lockstep|streamed standard|game RED_TOKEN_FILE BLUE_TOKEN_FILE CACHE_FOLDER

#include <stdio.h>

#include "checks.h"

typedef struct Engine {
  const char* token_file;
  int asked;
  int jobs;
} Engine;

// It has no token the first time, as a game that waits for its matchmaker has none.
static int32_t GiveToken(void* user, uint8_t* token) {
  Engine* engine = user;
  if (engine->token_file == NULL) return -1;
  if (engine->asked++ == 0) return 0;
  FILE* file = fopen(engine->token_file, "rb");
  CHECK(file != NULL && fread(token, 1, PHALANX_TOKEN_BYTES, file) == PHALANX_TOKEN_BYTES);
  fclose(file);
  return 1;
}

static void RunJobs(void* user, uint32_t count, void (*job)(void*, uint32_t), void* context) {
  for (; count > 0; ++((Engine*)user)->jobs) job(context, --count);
}

static void Create(Engine* engine, uint32_t flags, const char* events, const char* cache) {
  phalanx_options* options = SIZED(phalanx_options);
  options->flags = flags;
  options->user = engine;
  options->token = GiveToken;
  options->parallel_for = RunJobs;
  options->events = events;
  options->language = "zh";
  options->cache_folder = cache;
  options->patience = 60;
  options->most_ticks = 16;
  OK(phalanx_create(options, &client));
}

static void CheckErrors(void) {
  Engine engine = {NULL, 0, 0};
  CHECK(phalanx_api_version() >= PHALANX_API_VERSION);
  CHECK(phalanx_create(NULL, &client) == PHALANX_ERROR_NULL && *phalanx_last_error() != 0);
  Create(&engine, PHALANX_NO_ART, NULL, NULL);
  CHECK(phalanx_get_map(client, SIZED(phalanx_map)) == PHALANX_ERROR_WRONG_ORDER);
  CHECK(phalanx_look(client, 0, 0, -1) == PHALANX_ERROR_ARGUMENT);
  phalanx_standing* now = SIZED(phalanx_standing);
  CHECK(phalanx_poll(client) != PHALANX_ERROR_INTERNAL);
  OK(phalanx_get_standing(client, now));
  CHECK(now->state == PHALANX_FAILED && *now->error != 0 && now->slot == PHALANX_NONE);
  now->size = 4;
  CHECK(phalanx_get_standing(client, now) == PHALANX_ERROR_SIZE);
  OK(phalanx_destroy(client));
}

// The other player gives more orders between two polls than the library holds.
static void CheckFullOutbox(const char* token_file) {
  Engine engine = {token_file, 0, 0};
  phalanx_client* red = client;
  Create(&engine, PHALANX_NO_ART, NULL, NULL);
  UNTIL((phalanx_poll(red), standing.state == PHALANX_PLAYING));
  CHECK(standing.slot == 1 && standing.team == 1 && standing.art_missing == 0);
  CHECK(phalanx_get_hero(client, SIZED(phalanx_hero)) == PHALANX_ERROR_ABSENT);
  phalanx_status status = PHALANX_OK;
  for (int i = 0; i < 100000 && status == PHALANX_OK; ++i)
    status = phalanx_order(client, "ready", NULL, 0, NULL);
  CHECK(status == PHALANX_ERROR_FULL);
  OK(phalanx_destroy(client));
  client = red;
}

int main(int argc, char** argv) {
  CHECK(argc == 6);
  const uint32_t lockstep = SAME(argv[1], "lockstep");
  const int has_game = SAME(argv[2], "game");
  CheckErrors();

  Engine engine = {argv[3], 0, 0};
  Create(&engine, 0, has_game ? "death rout" : "death", argv[5]);
  OK(phalanx_look(client, 30, 30, 200));
  UNTIL(standing.state == PHALANX_PLAYING);
  CheckFullOutbox(argv[4]);
  UNTIL(standing.art_missing == 0 && standing.tick > 15);
  CHECK(standing.lockstep == lockstep && standing.slot == 0 && standing.team == 0);
  CHECK(standing.winner == PHALANX_NONE && standing.tick_rate == 30 && SAME(standing.error, ""));
  CHECK(standing.round_trip >= 0 && standing.round_trip < 60 && standing.bytes_received > 10000);

  CheckTables();
  CheckAgents();
  CheckProjectiles();
  CheckPresentation();
  CheckHero();
  CheckOrders();
  CheckGame(has_game);

  OK(phalanx_order(client, "surrender", NULL, 0, NULL));
  UNTIL(standing.state == PHALANX_FINISHED);
  CHECK(SAME(NameOf("teams", standing.winner), "blue"));
  CHECK(standing.desyncs == 0 && standing.corrections < standing.tick);
  CHECK((standing.hashes_checked > 0) == lockstep && (engine.jobs > 0 || !lockstep));
  OK(phalanx_destroy(client));
  puts("all checks passed");
  return 0;
}
