// A game's frame loop, in C: it joins a server, sends its squads into battle, steers its hero, and
// prints each second what it would draw.
//
//   c-client 127.0.0.1 7780 lockstep 60

#define _POSIX_C_SOURCE 200809L

#include <phalanx/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

#include "join.h"

#define LIST_OF(array) {array, sizeof array[0], sizeof array / sizeof array[0], 0}

static void Check(phalanx_status status) {
  if (status == PHALANX_OK) return;
  fprintf(stderr, "error %d: %s\n", (int)status, phalanx_last_error());
  exit(1);
}

static void WaitForNextFrame(void) {
#ifdef _WIN32
  Sleep(16);
#else
  nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
#endif
}

// A game that must not stall would start its request here, and return 0 until the answer has come.
static int32_t GiveToken(void* user, uint8_t* token) { return RequestToken(user, token) ? 1 : 0; }

static void Attack(phalanx_client* client) {
  static phalanx_squad squads[4096];
  phalanx_list list = LIST_OF(squads);
  Check(phalanx_get_squads(client, &list));
  // The server takes 32 commands a tick from one client.
  for (uint32_t i = 0; i < list.count && i < 32; ++i) {
    const phalanx_argument squad = {"squad", squads[i].squad};
    if (!squads[i].is_hero) Check(phalanx_order(client, "attack", &squad, 1, NULL));
  }
}

// Round a square, with a dash at each corner.
static void Steer(phalanx_client* client, uint32_t second) {
  static const float kWays[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  phalanx_input input = {.size = sizeof input, .buttons = PHALANX_DASH};
  memcpy(input.direction, kWays[second % 4], sizeof input.direction);
  phalanx_hero hero = {.size = sizeof hero};
  if (phalanx_get_hero(client, &hero) == PHALANX_OK) Check(phalanx_steer(client, &input));
}

// Returns the number of deaths that the last poll told of.
static uint32_t HearEvents(phalanx_client* client) {
  static phalanx_event events[8192];
  phalanx_list list = LIST_OF(events);
  Check(phalanx_get_events(client, &list));
  uint32_t deaths = 0;
  for (uint32_t i = 0; i < list.count; ++i) {
    if (events[i].kind == PHALANX_EVENT_BATTLE) ++deaths;
    if (events[i].kind == PHALANX_EVENT_NOTICE) printf("%s\n", events[i].text);
    if (events[i].kind == PHALANX_EVENT_REFUSAL)
      printf("%s was refused: %s\n", events[i].name, events[i].text);
  }
  return deaths;
}

// Returns the number of agents. An engine would copy each batch into a vertex buffer, and draw it.
static uint32_t Draw(phalanx_client* client) {
  static phalanx_batch batches[1024];
  phalanx_list list = LIST_OF(batches);
  phalanx_frame frame = {.size = sizeof frame};
  Check(phalanx_draw(client, NULL, &frame));
  Check(phalanx_get_batches(client, &list));
  uint32_t agents = 0;
  for (uint32_t i = 0; i < list.count; ++i) agents += batches[i].count;
  return agents;
}

int main(int argc, char** argv) {
  if (argc != 5 || atoi(argv[4]) <= 0 ||
      (strcmp(argv[3], "lockstep") != 0 && strcmp(argv[3], "streamed") != 0)) {
    fprintf(stderr, "usage: %s HOST HTTP_PORT lockstep|streamed SECONDS\n", argv[0]);
    return 2;
  }
  Application application = {.host = argv[1], .port = argv[2], .mode = argv[3]};
  const phalanx_options options = {.size = sizeof options,
                                   .user = &application,
                                   .token = GiveToken,
                                   .events = "death",
                                   .patience = 5};
  phalanx_client* client = NULL;
  Check(phalanx_create(&options, &client));

  phalanx_standing standing = {.size = sizeof standing};
  uint32_t seconds = 0, next_tick = 0, deaths = 0;
  for (; seconds <= (uint32_t)atoi(argv[4]); WaitForNextFrame()) {
    Check(phalanx_poll(client));
    Check(phalanx_get_standing(client, &standing));
    deaths += HearEvents(client);
    if (standing.state == PHALANX_FINISHED || standing.state == PHALANX_FAILED) break;
    if (standing.state != PHALANX_PLAYING) continue;

    const uint32_t agents = Draw(client);
    if (standing.tick < next_tick) continue;
    next_tick = standing.tick + standing.tick_rate;
    // A streamed client's squads may come a second after its first picture.
    if (standing.slot != PHALANX_NONE && seconds % 10 == 2) Attack(client);
    Steer(client, seconds++);
    printf("tick %u: %u agents, %u deaths\n", standing.tick, agents, deaths);
  }

  if (standing.state == PHALANX_FAILED) fprintf(stderr, "failed: %s\n", standing.error);
  const char* winner = "nobody";
  if (standing.winner != PHALANX_NONE)
    Check(phalanx_get_name(client, "teams", standing.winner, &winner));
  if (standing.state == PHALANX_FINISHED) printf("%s won\n", winner);
  printf("%s: %u seconds, %.0f hashes checked, %.0f desyncs\n", argv[3],
         seconds > 0 ? seconds - 1 : 0, (double)standing.hashes_checked, (double)standing.desyncs);
  Check(phalanx_destroy(client));
  return standing.state == PHALANX_FAILED || standing.desyncs > 0;
}
