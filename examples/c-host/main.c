// Plays skirmish against the commander with no server and no socket. It saves the game, loads it,
// plays to the end, and seeks in the replay. usage: c-host BUILD_FOLDER OUT_FOLDER

#include <inttypes.h>
#include <phalanx/client.h>
#include <stdio.h>
#include <stdlib.h>

static void Check(phalanx_status status) {
  if (status == PHALANX_OK) return;
  fprintf(stderr, "error: %s\n", phalanx_last_error());
  exit(1);
}

// Joins a new host, and plays until a tick or the end. A game would call phalanx_host_run with each
// frame's time, and draw after each poll.
static phalanx_host* Play(const phalanx_host_options* options, uint32_t until, const char* label) {
  phalanx_host* host;
  phalanx_client* client;
  const phalanx_join join = {.size = sizeof join, .name = "Player", .slot = "red-1"};
  Check(phalanx_host_create(options, &host));
  Check(phalanx_host_join(host, &join, NULL, &client));

  phalanx_host_standing match = {.size = sizeof match};
  phalanx_standing player = {.size = sizeof player};
  while (match.tick < until && player.state < PHALANX_FINISHED) {
    Check(phalanx_host_step(host, 1));
    Check(phalanx_poll(client));
    Check(phalanx_host_get_standing(host, &match));
    Check(phalanx_get_standing(client, &player));
    if (match.tick == 60) {
      const phalanx_argument advance[] = {{"squad", 0}, {"x", 150}, {"y", 52}};
      Check(phalanx_order(client, "attack", advance, 3, NULL));
    }
  }
  if (player.state == PHALANX_FAILED || match.error[0] != 0) {
    fprintf(stderr, "error: %s%s\n", player.error, match.error);
    exit(1);
  }
  printf("%s at tick %" PRIu32 " with hash %016" PRIx64 "\n", label, match.tick, match.hash);
  if (match.winner != PHALANX_NONE) {
    const char* team;
    Check(phalanx_get_name(client, "teams", match.winner, &team));
    printf("%s has won\n", team);
  }
  Check(phalanx_destroy(client));
  return host;
}

static void Seek(phalanx_client* replay, uint32_t tick) {
  phalanx_standing standing = {.size = sizeof standing};
  phalanx_replay_standing place = {.size = sizeof place};
  Check(phalanx_replay_seek(replay, tick));
  Check(phalanx_get_standing(replay, &standing));
  Check(phalanx_replay_get_standing(replay, &place));
  printf("replayed at tick %" PRIu32 " with hash %016" PRIx64 "\n", standing.tick, place.hash);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: c-host BUILD_FOLDER OUT_FOLDER\n", stderr);
    return 2;
  }
  char saved[4096];
  char recorded[4096];
  snprintf(saved, sizeof saved, "%s/saved.phr", argv[2]);
  snprintf(recorded, sizeof recorded, "%s/battle.phr", argv[2]);

  phalanx_host_options fresh = {.size = sizeof fresh, .build = argv[1], .min_players = 1};
  phalanx_host_options loaded = fresh;
  fresh.scenario = "skirmish";
  fresh.seed = 1;
  phalanx_host* host = Play(&fresh, 600, "saved");
  Check(phalanx_host_save(host, saved, PHALANX_REPLACE));
  Check(phalanx_host_destroy(host));

  loaded.load = saved;
  loaded.record = recorded;
  loaded.flags = PHALANX_REPLACE;
  Check(phalanx_host_destroy(Play(&loaded, UINT32_MAX, "ended")));

  const phalanx_replay file = {.size = sizeof file, .path = recorded, .build = argv[1]};
  phalanx_client* replay;
  Check(phalanx_replay_open(&file, NULL, &replay));
  Seek(replay, UINT32_MAX);
  Seek(replay, 1000);
  Seek(replay, 0);
  Check(phalanx_destroy(replay));
  return 0;
}
