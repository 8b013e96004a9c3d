#include "host.h"

#include "client.h"
#include "records.h"
#include "workers.h"

typedef struct Host {
  phalanx_host* handle;
} Host;

static phalanx_host* HostOf(void* self) { return ((Host*)self)->handle; }

static void CloseHost(void* self) {
  if (HostOf(self) != NULL) phalanx_host_destroy(HostOf(self));
  ((Host*)self)->handle = NULL;
}

METHOD(Close) {
  CloseHost(self);
  return (Variant){0};
}

METHOD(Open) {
  CloseHost(self);
  const phalanx_host_options options = {.size = sizeof options,
                                        .flags = (uint32_t)IntAt(args[0], "flags"),
                                        .build = TextAt(args[0], "build"),
                                        .scenario = TextAt(args[0], "scenario"),
                                        .load = TextAt(args[0], "load"),
                                        .seed = (uint64_t)IntAt(args[0], "seed"),
                                        .record = TextAt(args[0], "record"),
                                        .listen = TextAt(args[0], "listen"),
                                        .public_address = TextAt(args[0], "public_address"),
                                        .parallel_for = ParallelFor,
                                        .min_players = (uint32_t)IntAt(args[0], "min_players")};
  return Outcome(phalanx_host_create(&options, &((Host*)self)->handle));
}

static phalanx_join JoinOf(const Variant* dictionary) {
  return (phalanx_join){.size = sizeof(phalanx_join),
                        .flags = (uint32_t)IntAt(dictionary, "flags"),
                        .name = TextAt(dictionary, "name"),
                        .slot = TextAt(dictionary, "slot"),
                        .rejoin = TextAt(dictionary, "rejoin")};
}

METHOD(Join) {
  Client* client = InstanceOf(args[0], &kClientClass);
  if (client == NULL) return Refuse("only a PhalanxClient can join a host");
  kClientClass.close(client);
  const phalanx_join join = JoinOf(args[1]);
  const phalanx_options options = OptionsOf(args[2]);
  return Outcome(phalanx_host_join(HostOf(self), &join, &options, &client->handle));
}

METHOD(Admit) {
  const phalanx_join join = JoinOf(args[0]);
  phalanx_grant grant = {.size = sizeof grant};
  Variant out = Empty(TYPE(DICTIONARY));
  if (!Ok(phalanx_host_admit(HostOf(self), &join, &grant))) return out;
  Put(&out, "slot", Index(grant.slot));
  Put(&out, "token", Bytes(grant.token, PHALANX_TOKEN_BYTES));
  Put(&out, "rejoin", Text(grant.rejoin));
  return out;
}

METHOD(Run) { return Outcome(phalanx_host_run(HostOf(self), ToFloat(args[0]))); }
METHOD(Step) { return Outcome(phalanx_host_step(HostOf(self), ToIndex(args[0]))); }
METHOD(SetSpeed) { return Outcome(phalanx_host_set_speed(HostOf(self), ToFloat(args[0]))); }
METHOD(SetPaused) { return Outcome(phalanx_host_set_paused(HostOf(self), ToBool(args[0]))); }
METHOD(Stop) { return Outcome(phalanx_host_stop(HostOf(self))); }
METHOD(Save) { return Outcome(phalanx_host_save(HostOf(self), ToText(args[0]), ToIndex(args[1]))); }

METHOD(GetStanding) {
  phalanx_host_standing standing = {.size = sizeof standing};
  const bool is_open = Ok(phalanx_host_get_standing(HostOf(self), &standing));
  return is_open ? HostStandingRecord(&standing) : Empty(TYPE(DICTIONARY));
}

static const Method kMethods[] = {
    {"open", Open, TYPE(BOOL), {{"options", TYPE(DICTIONARY)}}},
    {"close", Close, TYPE(NIL), {{0}}},
    {"join",
     Join,
     TYPE(BOOL),
     {{"client", TYPE(OBJECT)}, {"join", TYPE(DICTIONARY)}, {"options", TYPE(DICTIONARY)}}},
    {"admit", Admit, TYPE(DICTIONARY), {{"join", TYPE(DICTIONARY)}}},
    {"run", Run, TYPE(BOOL), {{"seconds", TYPE(FLOAT)}}},
    {"step", Step, TYPE(BOOL), {{"ticks", TYPE(INT)}}},
    {"set_speed", SetSpeed, TYPE(BOOL), {{"speed", TYPE(FLOAT)}}},
    {"set_paused", SetPaused, TYPE(BOOL), {{"paused", TYPE(BOOL)}}},
    {"stop", Stop, TYPE(BOOL), {{0}}},
    {"save", Save, TYPE(BOOL), {{"path", TYPE(STRING)}, {"flags", TYPE(INT)}}},
    {"get_standing", GetStanding, TYPE(DICTIONARY), {{0}}},
    {0}};

#define CONSTANT(name) {#name, PHALANX_##name}
static const Constant kConstants[] = {CONSTANT(REPLACE),
                                      CONSTANT(WAIT_FOR_READY),
                                      CONSTANT(NO_COMMANDERS),
                                      CONSTANT(JOIN_LOCKSTEP),
                                      CONSTANT(JOIN_SPECTATE),
                                      CONSTANT(JOIN_TRUSTED),
                                      {0}};

static const Method* const kTables[] = {kMethods, kOutcomeMethods, NULL};

const Class kHostClass = {"PhalanxHost", sizeof(Host), CloseHost, kTables, kConstants};
