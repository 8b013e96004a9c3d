// A program that uses all that release 1.1 adds to the C interface. It hosts a build of
// battle/fort.toml in its own process, and writes its files in the current folder.
//
//   PROGRAM lockstep|streamed BUILD_FOLDER

#include <stdio.h>

#include "match.h"

enum { kPeer = 77, kMostDatagrams = 512 };

// The game's side of every callback.
typedef struct Engine {
  double seconds;
  uint32_t jobs, lines[2], sent, taken;
  uint32_t sizes[kMostDatagrams];
  uint8_t datagrams[kMostDatagrams][1300];
} Engine;

static Engine engine;
static phalanx_host* host;
static const char* build;
static uint32_t mode;

static void Log(void* user, uint32_t level, const char* line) {
  CHECK((level == PHALANX_LOG_INFO || level == PHALANX_LOG_WARNING) && *line != 0);
  ++((Engine*)user)->lines[level];
}

static void RunJobs(void* user, uint32_t count, void (*job)(void*, uint32_t), void* context) {
  for (; count > 0; ++((Engine*)user)->jobs) job(context, --count);
}

static double Clock(void* user) { return ((Engine*)user)->seconds; }

static void SendToPeer(void* user, uint64_t peer, const uint8_t* datagram, uint32_t size) {
  Engine* own = user;
  CHECK(peer == kPeer && size < sizeof own->datagrams[0]);
  if (own->sent - own->taken == kMostDatagrams) return;
  memcpy(own->datagrams[own->sent % kMostDatagrams], datagram, size);
  own->sizes[own->sent++ % kMostDatagrams] = size;
}

static uint32_t Receive(void* user, uint8_t* datagram, uint32_t capacity) {
  Engine* own = user;
  if (own->taken == own->sent) return 0;
  const uint32_t place = own->taken++ % kMostDatagrams;
  CHECK(own->sizes[place] <= capacity);
  memcpy(datagram, own->datagrams[place], own->sizes[place]);
  return own->sizes[place];
}

static void SendToHost(void* user, const uint8_t* datagram, uint32_t size) {
  CHECK(user == &engine);
  OK(phalanx_host_receive(host, kPeer, datagram, size));
}

int StepHost(void) {
  engine.seconds += 0.1;
  OK(phalanx_host_step(host, 3));
  return 1;
}

static phalanx_host_standing Host(void) {
  phalanx_host_standing* now = SIZED(phalanx_host_standing);
  OK(phalanx_host_get_standing(host, now));
  CHECK(SAME(now->error, ""));
  return *now;
}

static phalanx_host_options* HostOptions(uint32_t flags, const char* load) {
  phalanx_host_options* options = SIZED(phalanx_host_options);
  options->flags = flags | PHALANX_NO_COMMANDERS;
  options->user = &engine;
  options->build = build;
  options->load = load;
  options->scenario = load == NULL ? "fort" : NULL;
  options->seed = load == NULL ? 7 : 0;
  return options;
}

static phalanx_join* JoinAs(const char* slot, uint32_t flags) {
  phalanx_join* join = SIZED(phalanx_join);
  join->flags = flags;
  join->name = "Ada";
  join->slot = slot;
  return join;
}

static void Join(const phalanx_join* join, uint32_t flags) {
  phalanx_options* options = SIZED(phalanx_options);
  options->flags = flags;
  OK(phalanx_host_join(host, join, options, &client));
  PLAY_UNTIL(standing.state == PHALANX_PLAYING && standing.art_missing == 0);
}

static void Leave(void) {
  OK(phalanx_destroy(client));
  OK(phalanx_host_destroy(host));
}

static void CheckTime(void) {
  const uint32_t before = Host().tick;
  OK(phalanx_host_set_speed(host, 4));
  OK(phalanx_host_run(host, 0.2));
  CHECK(NEAR(Host().tick - before, 24, 1));
  OK(phalanx_host_set_speed(host, 1));
  OK(phalanx_host_set_paused(host, 1));
  const uint32_t paused = Host().tick;
  PLAY_UNTIL(standing.phase == PHALANX_PAUSED);
  CHECK(Host().tick == paused && Host().phase == PHALANX_PAUSED);
  OK(phalanx_host_set_paused(host, 0));
  PLAY_UNTIL(standing.phase == PHALANX_RUNNING && standing.tick > paused);
}

// Plays and records a match. It returns how the host stood when it saved the game.
static phalanx_host_standing CheckMatch(void) {
  phalanx_host_options* options = HostOptions(PHALANX_WAIT_FOR_READY, NULL);
  options->record = "match.phr";
  options->min_players = 1;
  options->parallel_for = RunJobs;
  options->log = Log;
  OK(phalanx_host_create(options, &host));
  Join(JoinAs("red-1", mode), PHALANX_KEEP_BODIES | PHALANX_LOADS_ASSETS);
  CHECK(standing.lockstep == (mode != 0) && standing.packs > 1);
  CHECK(standing.packs_done == standing.packs);
  CHECK(Host().phase == PHALANX_LOBBY && Host().clients == 1 && Host().port == 0);
  CheckLobby();
  CheckTime();
  CheckGround();
  CheckBanners();
  CheckPicking();
  CheckFigures();

  const phalanx_host_standing saved = Host();
  OK(phalanx_host_save(host, "saved.phr", 0));
  CHECK(phalanx_host_save(host, "saved.phr", 0) == PHALANX_ERROR_IO);
  OK(phalanx_host_save(host, "saved.phr", PHALANX_REPLACE));

  CheckArrowsAndBodies();
  CheckSquads();
  CheckBuilding();
  CheckCutscene();
  CheckHeroAndRespawn();
  OK(phalanx_host_stop(host));
  PLAY_UNTIL(standing.state == PHALANX_FINISHED);
  CHECK(standing.phase == PHALANX_ENDED && Match().ending == PHALANX_ENDING_NONE);
  CHECK(Host().winner == PHALANX_NONE && standing.desyncs == 0);
  GET(phalanx_team, teams, phalanx_get_teams, client);
  CHECK(teams_count == 2 && teams[0].colour[0] > teams[0].colour[2]);
  CHECK(teams[0].strength == 12 && teams[0].alive == 12 && teams[0].kills == 1);
  CHECK(teams[0].damage >= 100 && teams[1].losses == 1 && teams[1].alive == 2);
  CHECK(engine.jobs > 0 && engine.lines[PHALANX_LOG_INFO] > 0);
  Leave();
  return saved;
}

static void CheckEnding(const phalanx_host_standing* saved, uint32_t ending, uint32_t winner) {
  OK(phalanx_host_create(HostOptions(0, "saved.phr"), &host));
  CHECK(Host().tick == saved->tick && Host().hash == saved->hash);
  const int watches = ending == PHALANX_ENDING_TIME_LIMIT;
  Join(watches ? JoinAs(NULL, mode | PHALANX_JOIN_SPECTATE) : JoinAs("red-1", mode),
       PHALANX_NO_ART);
  CHECK((standing.team == PHALANX_NONE) == watches);
  if (ending == PHALANX_ENDING_LAST_TEAM) OK(phalanx_order(client, "surrender", NULL, 0, NULL));
  if (ending == PHALANX_ENDING_NOBODY_LEFT) Act(kPlague, NULL, 0);
  if (ending == PHALANX_ENDING_SCRIPT) Act(kTriumph, NULL, 0);
  PLAY_UNTIL((phalanx_host_step(host, watches ? 100 : 0), standing.state == PHALANX_FINISHED));
  CHECK(Match().ending == ending && (watches || Host().winner == winner));
  Leave();
}

static void CheckOwnTransport(void) {
  phalanx_host_options* hosting = HostOptions(0, NULL);
  hosting->send = SendToPeer;
  OK(phalanx_host_create(hosting, &host));
  phalanx_options* options = SIZED(phalanx_options);
  options->flags = PHALANX_TOKEN_LATER | PHALANX_NO_ART;
  options->user = &engine;
  options->send = SendToHost;
  options->receive = Receive;
  options->clock = Clock;
  options->log = Log;

  OK(phalanx_create(options, &client));
  OK(phalanx_refuse_token(client, "the party is full"));
  const uint32_t warnings = engine.lines[PHALANX_LOG_WARNING];
  OK(phalanx_poll(client));
  phalanx_standing* now = SIZED(phalanx_standing);
  OK(phalanx_get_standing(client, now));
  CHECK(now->state == PHALANX_FAILED && SAME(now->error, "the party is full"));
  CHECK(engine.lines[PHALANX_LOG_WARNING] == warnings + 1);
  OK(phalanx_destroy(client));

  OK(phalanx_create(options, &client));
  OK(phalanx_poll(client));
  HearEvents();
  CHECK(news.token_requests == 1);
  phalanx_grant* grant = SIZED(phalanx_grant);
  CHECK(phalanx_host_admit(host, JoinAs("blue-1", PHALANX_JOIN_LOCKSTEP), grant) != PHALANX_OK);
  OK(phalanx_host_admit(host, JoinAs("blue-1", mode | PHALANX_JOIN_TRUSTED), grant));
  char secret[256];
  CHECK(grant->slot == 1 && snprintf(secret, sizeof secret, "%s", grant->rejoin) < 256);
  phalanx_join* again = JoinAs(NULL, mode | PHALANX_JOIN_TRUSTED);
  again->rejoin = secret;
  OK(phalanx_host_admit(host, again, grant));
  OK(phalanx_give_token(client, grant->token));
  PLAY_UNTIL(standing.state == PHALANX_PLAYING && standing.tick > 30);
  CHECK(standing.slot == 1 && engine.taken > 0);
  Leave();
}

static void CheckListening(void) {
  phalanx_host_options* options = HostOptions(0, NULL);
  options->listen = "127.0.0.1:0";
  options->public_address = "127.0.0.1";
  CHECK(phalanx_host_create(options, &host) == PHALANX_ERROR_ARGUMENT);
  options->public_address = "127.0.0.1:0";
  OK(phalanx_host_create(options, &host));
  CHECK(Host().port != 0 && phalanx_host_set_speed(host, 2) == PHALANX_ERROR_ARGUMENT);
  OK(phalanx_host_destroy(host));
}

static phalanx_replay_standing Replay(void) {
  phalanx_replay_standing* now = SIZED(phalanx_replay_standing);
  OK(phalanx_replay_get_standing(client, now));
  return *now;
}

static uint32_t AgentsSeenBy(uint32_t slot) {
  OK(phalanx_replay_set_fog(client, slot));
  Poll();
  phalanx_list* agents = LIST(phalanx_agent);
  OK(phalanx_get_agents(client, PHALANX_SPRITE, agents));
  return agents->count;
}

static void CheckReplays(const phalanx_host_standing* saved) {
  phalanx_replay* replay = SIZED(phalanx_replay);
  replay->path = "match.phr";
  replay->build = build;
  phalanx_options* options = SIZED(phalanx_options);
  options->user = &engine;
  options->clock = Clock;
  OK(phalanx_replay_open(replay, options, &client));
  CHECK(Replay().first_tick == 0 && Replay().last_tick > saved->tick && Replay().speed == 1);
  OK(phalanx_replay_seek(client, saved->tick));
  CHECK(Replay().hash == saved->hash && AgentsSeenBy(PHALANX_NONE) == 16 && AgentsSeenBy(0) == 14);
  CheckFigures();
  OK(phalanx_replay_set_speed(client, 4));
  engine.seconds += 0.2;
  Poll();
  CHECK(Replay().speed == 4 && NEAR(standing.tick - saved->tick, 24, 1));
  OK(phalanx_destroy(client));

  static uint8_t bytes[1 << 22];
  FILE* file = fopen("saved.phr", "rb");
  CHECK(file != NULL);
  replay = SIZED(phalanx_replay);
  replay->bytes = bytes;
  replay->byte_count = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  OK(phalanx_replay_open(replay, NULL, &client));
  CHECK(Replay().first_tick == saved->tick && Replay().hash == saved->hash);
  OK(phalanx_destroy(client));
}

int main(int argc, char** argv) {
  CHECK(argc == 3 && phalanx_api_version() >= PHALANX_API_VERSION);
  mode = SAME(argv[1], "lockstep") ? PHALANX_JOIN_LOCKSTEP : 0;
  build = argv[2];
  const phalanx_host_standing saved = CheckMatch();
  CheckEnding(&saved, PHALANX_ENDING_LAST_TEAM, 1);
  CheckEnding(&saved, PHALANX_ENDING_NOBODY_LEFT, PHALANX_NONE);
  CheckEnding(&saved, PHALANX_ENDING_SCRIPT, 1);
  CheckEnding(&saved, PHALANX_ENDING_TIME_LIMIT, PHALANX_NONE);
  CheckOwnTransport();
  CheckListening();
  CheckReplays(&saved);
  puts("all checks passed");
  return 0;
}
