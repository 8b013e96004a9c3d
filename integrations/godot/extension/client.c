// Opening, polling and closing a client, and a replay's controls.

#include "client.h"

#include "records.h"
#include "workers.h"

phalanx_options OptionsOf(const Variant* dictionary) {
  const Variant patience = At(dictionary, Text("patience"));
  const phalanx_options options = {.size = sizeof options,
                                   .flags = (uint32_t)IntAt(dictionary, "flags"),
                                   .parallel_for = ParallelFor,
                                   .events = TextAt(dictionary, "events"),
                                   .language = TextAt(dictionary, "language"),
                                   .cache_folder = TextAt(dictionary, "cache_folder"),
                                   .patience = ToFloat(&patience)};
  Drop(patience);
  return options;
}

static void CloseClient(void* self) {
  Client* client = self;
  if (client->handle != NULL) phalanx_destroy(client->handle);
  *client = (Client){0};
}

METHOD(Close) {
  CloseClient(self);
  return (Variant){0};
}

METHOD(Open) {
  CloseClient(self);
  phalanx_options options = OptionsOf(args[0]);
  options.flags |= PHALANX_TOKEN_LATER;
  return Outcome(phalanx_create(&options, &((Client*)self)->handle));
}

METHOD(GiveToken) {
  size_t size;
  const uint8_t* token = ToBytes(args[0], &size);
  if (size != PHALANX_TOKEN_BYTES) return Refuse("a connect token must be 2,048 bytes");
  return Outcome(phalanx_give_token(HandleOf(self), token));
}

METHOD(RefuseToken) { return Outcome(phalanx_refuse_token(HandleOf(self), ToText(args[0]))); }

METHOD(Poll) {
  ((Client*)self)->frame.fog = NULL;
  return Outcome(phalanx_poll(HandleOf(self)));
}

METHOD(OpenReplay) {
  CloseClient(self);
  size_t size;
  const uint8_t* bytes = ToBytes(args[0], &size);
  if (size == 0) return Refuse("the replay is empty");
  const phalanx_options options = OptionsOf(args[1]);
  const phalanx_replay replay = {
      .size = sizeof replay, .bytes = bytes, .byte_count = size, .build = TextAt(args[1], "build")};
  return Outcome(phalanx_replay_open(&replay, &options, &((Client*)self)->handle));
}

METHOD(Seek) {
  if (ToInt(args[0]) < 0) return Refuse("a tick cannot be negative");
  ((Client*)self)->frame.fog = NULL;
  return Outcome(phalanx_replay_seek(HandleOf(self), ToIndex(args[0])));
}

METHOD(SetSpeed) { return Outcome(phalanx_replay_set_speed(HandleOf(self), ToFloat(args[0]))); }

METHOD(SetFog) {
  ((Client*)self)->frame.fog = NULL;
  return Outcome(phalanx_replay_set_fog(HandleOf(self), ToIndex(args[0])));
}

static const Method kMethods[] = {
    {"open", Open, TYPE(BOOL), {{"options", TYPE(DICTIONARY)}}},
    {"give_token", GiveToken, TYPE(BOOL), {{"token", TYPE(PACKED_BYTE_ARRAY)}}},
    {"refuse_token", RefuseToken, TYPE(BOOL), {{"reason", TYPE(STRING)}}},
    {"poll", Poll, TYPE(BOOL), {{0}}},
    {"close", Close, TYPE(NIL), {{0}}},
    {"replay_open",
     OpenReplay,
     TYPE(BOOL),
     {{"bytes", TYPE(PACKED_BYTE_ARRAY)}, {"options", TYPE(DICTIONARY)}}},
    {"replay_seek", Seek, TYPE(BOOL), {{"tick", TYPE(INT)}}},
    {"replay_set_speed", SetSpeed, TYPE(BOOL), {{"speed", TYPE(FLOAT)}}},
    {"replay_set_fog", SetFog, TYPE(BOOL), {{"slot", TYPE(INT)}}},
    {0}};

#define CONSTANT(name) {#name, PHALANX_##name}
static const Constant kConstants[] = {CONSTANT(NO_ART),
                                      CONSTANT(KEEP_BODIES),
                                      CONSTANT(CONNECTING),
                                      CONSTANT(LOADING),
                                      CONSTANT(PLAYING),
                                      CONSTANT(FINISHED),
                                      CONSTANT(FAILED),
                                      CONSTANT(LOBBY),
                                      CONSTANT(RUNNING),
                                      CONSTANT(PAUSED),
                                      CONSTANT(ENDED),
                                      CONSTANT(JUMP),
                                      CONSTANT(DASH),
                                      CONSTANT(SKILL_1),
                                      CONSTANT(TO_ALL),
                                      CONSTANT(TO_TEAM),
                                      CONSTANT(EVENT_BATTLE),
                                      CONSTANT(EVENT_REFUSAL),
                                      CONSTANT(EVENT_NOTICE),
                                      CONSTANT(EVENT_DESYNC),
                                      CONSTANT(EVENT_CHAT),
                                      CONSTANT(EVENT_PING),
                                      CONSTANT(EVENT_WANTS_TOKEN),
                                      CONSTANT(ENDING_NONE),
                                      CONSTANT(ENDING_LAST_TEAM),
                                      CONSTANT(ENDING_NOBODY_LEFT),
                                      CONSTANT(ENDING_TIME_LIMIT),
                                      CONSTANT(ENDING_SCRIPT),
                                      CONSTANT(LINE),
                                      CONSTANT(COLUMN),
                                      CONSTANT(WEDGE),
                                      CONSTANT(LOOSE),
                                      CONSTANT(ORDER_UNKNOWN),
                                      CONSTANT(ORDER_ATTACK),
                                      CONSTANT(ORDER_MOVE),
                                      CONSTANT(ORDER_HOLD),
                                      CONSTANT(ORDER_STOP),
                                      CONSTANT(ORDER_FALL_BACK),
                                      CONSTANT(ORDER_PATROL),
                                      CONSTANT(STANCE_AGGRESSIVE),
                                      CONSTANT(STANCE_DEFENSIVE),
                                      CONSTANT(STANCE_HOLD_FIRE),
                                      CONSTANT(STANCE_UNKNOWN),
                                      CONSTANT(SPRITE),
                                      CONSTANT(FAR),
                                      CONSTANT(MIDDLE),
                                      CONSTANT(NEAR),
                                      CONSTANT(TRANSLUCENT),
                                      CONSTANT(HERO),
                                      CONSTANT(ACTOR),
                                      CONSTANT(RISING),
                                      CONSTANT(OPEN),
                                      CONSTANT(CUE_MESSAGE),
                                      CONSTANT(CUE_OBJECTIVE),
                                      CONSTANT(CUE_BLAST),
                                      CONSTANT(CUE_EFFECT),
                                      CONSTANT(CUE_SOUND),
                                      CONSTANT(CUE_VIDEO),
                                      CONSTANT(CUE_ANIMATION),
                                      CONSTANT(CUE_HIDDEN_PANEL),
                                      {0}};

static const Method* const kTables[] = {kMethods,        kInputMethods,   kQueryMethods,
                                        kDrawingMethods, kOutcomeMethods, NULL};

const Class kClientClass = {"PhalanxClient", sizeof(Client), CloseClient, kTables, kConstants};
