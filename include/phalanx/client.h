// The C interface to Phalanx: clients, hosts and replays. docs/engines.md is its manual. Later
// releases only add to it: functions, constants, and members at the ends of structs.
//
// Units    Metres, seconds and degrees. X is east, Y north and Z up; yaw 0 faces east and grows
//          anticlockwise. Text is UTF-8.
// Errors   A function returns PHALANX_OK or a negative code, and then has written nothing but a
//          list's count. Later releases may add codes. phalanx_last_error has the cause in words,
//          which may change. Nothing is thrown.
// Sizes    Zero a struct and set its `size` to its sizeof, whether the library is to read it or to
//          fill it. A list's items grow likewise, by `item_size`. phalanx_list, phalanx_argument
//          and phalanx_instance never change. Ignore bits of `flags` that you do not know.
// Memory   A pointer that the library gives out is its own. It lasts until the next phalanx_poll,
//          phalanx_draw or phalanx_replay_seek on that client, or the next call on that host.
// Threads  Any thread may use a client or a host, one at a time, and each may have a thread of its
//          own. The library starts no thread. It calls back only from within a call on that client
//          or host, and a client only from phalanx_poll, but for `send` in phalanx_destroy and
//          `parallel_for` in a replay's calls. A callback must return: it may not throw or jump
//          out.

#ifndef PHALANX_CLIENT_H_
#define PHALANX_CLIENT_H_

#include <stdint.h>

#if !defined(_WIN32)
#define PHALANX_API __attribute__((visibility("default")))
#elif defined(PHALANX_EXPORTS)
#define PHALANX_API __declspec(dllexport)
#else
#define PHALANX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define PHALANX_API_VERSION 2     // It rises with each release that adds to this header.
#define PHALANX_TOKEN_BYTES 2048  // Of a connect token.
#define PHALANX_NONE 0xFFFFFFFFu  // No agent, slot, team or row.

typedef int32_t phalanx_status;
enum {
  PHALANX_OK = 0,
  PHALANX_ERROR_NULL = -1,          // A pointer that is needed is null.
  PHALANX_ERROR_SIZE = -2,          // A `size` or an `item_size` is too small.
  PHALANX_ERROR_SHORT_BUFFER = -3,  // The list's `count` says how many items there are.
  PHALANX_ERROR_WRONG_ORDER = -4,   // Too early, too late, or while another call is under way.
  PHALANX_ERROR_ARGUMENT = -5,      // An unknown name, or a number out of range.
  PHALANX_ERROR_ABSENT = -6,        // There is no such thing, or this client may not know of it.
  PHALANX_ERROR_FULL = -7,          // Too many orders are waiting, or a slot is taken.
  PHALANX_ERROR_INTERNAL = -8,      // Such as no memory. All that is left is to destroy the client.
  PHALANX_ERROR_IO = -9,  // A file or a port is missing, damaged or in use. From version 2.
};

typedef struct phalanx_client phalanx_client;

// The caller's array, for the library to fill. With a capacity of 0, `items` may be null.
typedef struct phalanx_list {
  void* items;
  uint32_t item_size;
  uint32_t capacity;
  uint32_t count;  // Set by the library.
} phalanx_list;

PHALANX_API uint32_t phalanx_api_version(void);

// Why this thread's last call that failed did so. Never null.
PHALANX_API const char* phalanx_last_error(void);

// ---- Connecting ----

// All but the first are from version 2.
enum {
  PHALANX_NO_ART = 1,  // Download no figures or languages. Every unit is then a plain pawn.
  // The last 4,000 that phalanx_draw saw die stay in the batches, with no health.
  PHALANX_KEEP_BODIES = 2,
  // A timeline waits for what phalanx_get_assets lists, and a cutscene is black until then.
  PHALANX_LOADS_ASSETS = 4,
  // There is no token callback: answer PHALANX_EVENT_WANTS_TOKEN in your own time.
  PHALANX_TOKEN_LATER = 8,
};

enum { PHALANX_LOG_INFO = 0, PHALANX_LOG_WARNING = 1 };

typedef struct phalanx_options {
  uint32_t size;
  uint32_t flags;
  void* user;  // Given to each callback.

  // Is asked for a token for each connection. It writes PHALANX_TOKEN_BYTES and returns 1; or
  // returns 0 to be asked again shortly, or -1 to give up. The token decides the client's mode.
  int32_t (*token)(void* user, uint8_t* token);

  // Optional, to spread a lockstep tick over an engine's workers. It calls job(context, i) once for
  // each i below count, on any threads, and returns when all are done.
  void (*parallel_for)(void* user, uint32_t count, void (*job)(void* context, uint32_t i),
                       void* context);

  const char* events;        // Optional names to listen for, between spaces: "death notify".
  const char* language;      // Optional, such as "zh". The default is English.
  const char* cache_folder;  // Optional, to keep downloads. Give each operator's servers their own.
  float patience;            // Seconds to go on trying to connect or reconnect; 0 for 15.
  uint32_t most_ticks;       // That a lockstep client makes in one poll; 0 for 8.

  // The rest are optional, and from version 2. With these two the client opens no socket, and the
  // game carries its datagrams, which may be lost or reordered. `receive` writes the next that has
  // come from the host and returns its size, or 0 if there is none.
  void (*send)(void* user, const uint8_t* datagram, uint32_t size);
  uint32_t (*receive)(void* user, uint8_t* datagram, uint32_t capacity);
  // Seconds from any start, in place of the system's clock. It is read once in each poll.
  double (*clock)(void* user);
  void (*log)(void* user, uint32_t level, const char* line);
} phalanx_options;

// Makes a client, which connects as it is polled.
PHALANX_API phalanx_status phalanx_create(const phalanx_options* options, phalanx_client** client);

// Gives PHALANX_TOKEN_BYTES for its next connection, or fails the client with a reason for the
// standing's `error`. It waits for either only as long as its `patience`. From version 2.
PHALANX_API phalanx_status phalanx_give_token(phalanx_client* client, const uint8_t* token);
PHALANX_API phalanx_status phalanx_refuse_token(phalanx_client* client, const char* reason);

// Tells the server that it leaves, and frees the client.
PHALANX_API phalanx_status phalanx_destroy(phalanx_client* client);

// Receives, simulates, predicts and sends, and never waits. Call it every frame, also while
// loading. It succeeds even if the connection has failed: the standing tells of that.
PHALANX_API phalanx_status phalanx_poll(phalanx_client* client);

// There will be no other states. The last two are final.
enum {
  PHALANX_CONNECTING = 0,  // Also after a connection is lost. The last picture can still be drawn.
  PHALANX_LOADING = 1,
  PHALANX_PLAYING = 2,
  PHALANX_FINISHED = 3,  // The match is over, and `winner` is its result.
  PHALANX_FAILED = 4,
};

// A match's phases. A server of release 1.0 tells of no pause. From version 2.
enum { PHALANX_LOBBY = 0, PHALANX_RUNNING = 1, PHALANX_PAUSED = 2, PHALANX_ENDED = 3 };

typedef struct phalanx_standing {
  uint32_t size;
  uint32_t state;
  const char* error;  // Why it has failed or is reconnecting, or "".
  uint32_t lockstep;  // 1 if it runs the simulation, 0 if it is streamed.
  uint32_t slot;      // PHALANX_NONE for a watcher,
  uint32_t team;      // and for a spectator, who has no fog.
  uint32_t winner;    // A team; PHALANX_NONE for a draw, and until the end.
  uint32_t tick;
  uint32_t tick_rate;
  uint32_t art_missing;  // Packs still to come.
  float round_trip;
  uint64_t bytes_received;
  uint64_t hashes_checked;
  uint64_t desyncs;
  uint64_t corrections;  // Of the hero's prediction.

  // From version 2.
  uint32_t phase;
  uint32_t last_order;  // The id of the last order that it took. They count from 1.
  uint32_t packs;       // That the match needs,
  uint32_t packs_done;  // and those that it has downloaded or found in its cache.
} phalanx_standing;

PHALANX_API phalanx_status phalanx_get_standing(phalanx_client* client, phalanx_standing* standing);

// ---- Playing ----
// All that follows needs a client that has been PLAYING, but phalanx_look and phalanx_get_events.

// The circle of ground in which a streamed client wants agents and events. At first it is all.
PHALANX_API phalanx_status phalanx_look(phalanx_client* client, float x, float y, float radius);

typedef struct phalanx_argument {
  const char* name;
  double value;  // A number; 0 or 1; an agent's id; or a choice's place, from 0.
} phalanx_argument;

// Sends a built-in command or a game's, by the names that an orders file uses. `text` may be null.
// The server may yet refuse it, which comes as an event.
PHALANX_API phalanx_status phalanx_order(phalanx_client* client, const char* command,
                                         const phalanx_argument* arguments, uint32_t count,
                                         const char* text);

enum { PHALANX_JUMP = 1, PHALANX_DASH = 2, PHALANX_SKILL_1 = 4 };  // Skill n is 2 << n, up to 6.

typedef struct phalanx_input {
  uint32_t size;
  uint32_t buttons;    // Each is one press.
  float direction[2];  // Up to 1 long: the share of top speed. It holds until the next input.
  float aim[2];        // From the hero to where the buttons aim; zero for straight ahead.
  uint32_t face_aim;   // 1 to face along `aim` while moving, except under rules 1. From version 2.
} phalanx_input;

PHALANX_API phalanx_status phalanx_steer(phalanx_client* client, const phalanx_input* input);

typedef struct phalanx_path_point {
  float position[3];
  float seconds;  // From now.
} phalanx_path_point;

// phalanx_path_point: where the hero would be on each tick if it used skill n, from 1, now. The aim
// is from the hero. The list is empty if the skill is not ready or does not move the hero. From
// version 2.
PHALANX_API phalanx_status phalanx_preview_skill(phalanx_client* client, uint32_t skill,
                                                 float aim_x, float aim_y, phalanx_list* path);

// ---- The lobby and chat. From version 2. ----

// For a lobby that waits for its players. It may be called at any time, and outlasts a reconnect.
PHALANX_API phalanx_status phalanx_set_ready(phalanx_client* client, uint32_t ready);

typedef struct phalanx_player {
  const char* name;  // One line of plain text, which may still look like markup.
  uint32_t slot;
  uint32_t team;
  uint32_t ready;
  uint32_t connected;
} phalanx_player;

// phalanx_player: one for each slot that a player has ever taken. A replay has none.
PHALANX_API phalanx_status phalanx_get_players(phalanx_client* client, phalanx_list* players);

enum { PHALANX_TO_ALL = 0, PHALANX_TO_TEAM = 1 };

// A line of at most 256 bytes, or a ping at a point. Each comes back as an event, also to its
// sender. After five at once a player may send one a second, and a notice tells of any that was
// dropped.
PHALANX_API phalanx_status phalanx_say(phalanx_client* client, uint32_t audience, const char* text);
PHALANX_API phalanx_status phalanx_ping(phalanx_client* client, uint32_t audience, float x,
                                        float y);

// ---- What a client knows ----
// Each comment names the type of a list's items. Where a field comes as a double, a flag is 0 or 1,
// a choice is its place from 0, a moment is a tick, and an agent or a row may be PHALANX_NONE.
// Whole numbers are exact up to 2^53.

enum {
  PHALANX_EVENT_BATTLE = 0,   // One that it listens for. `values` are its fields, in order.
  PHALANX_EVENT_REFUSAL = 1,  // `name` is the command, and `text` the reason, such as "not_yours".
  PHALANX_EVENT_NOTICE = 2,   // `text` is words for the player.
  PHALANX_EVENT_DESYNC = 3,   // `text` is what differed. The client is repaired by itself.

  // From version 2, where a refusal's `values` are the order's id, if the server gives it.
  PHALANX_EVENT_CHAT = 4,         // `name` is the player's. `values` are its slot and the audience.
  PHALANX_EVENT_PING = 5,         // The same, with a `position` and no text.
  PHALANX_EVENT_WANTS_TOKEN = 6,  // Answer with phalanx_give_token or phalanx_refuse_token.
};

typedef struct phalanx_event {
  const char* name;
  const char* text;
  const double* values;
  uint32_t value_count;
  uint32_t kind;  // Ignore one that you do not know.
  uint32_t tick;
  uint32_t agent;     // Whom it is about,
  float position[3];  // and where that was.
  uint32_t reserved;
} phalanx_event;

// phalanx_event: those that the last poll brought.
PHALANX_API phalanx_status phalanx_get_events(phalanx_client* client, phalanx_list* events);

enum {
  PHALANX_ENDING_NONE = 0,  // The match goes on, or its host stopped it.
  PHALANX_ENDING_LAST_TEAM = 1,
  PHALANX_ENDING_NOBODY_LEFT = 2,
  PHALANX_ENDING_TIME_LIMIT = 3,
  PHALANX_ENDING_SCRIPT = 4,
};

typedef struct phalanx_match {
  uint32_t size;
  uint32_t ending;
  float seconds_left;     // Until the time limit.
  float respawn_seconds;  // Until its slot's dead hero comes back; -1 if none is coming.
} phalanx_match;

// From version 2.
PHALANX_API phalanx_status phalanx_get_match(phalanx_client* client, phalanx_match* match);

typedef struct phalanx_team {
  float colour[3];    // sRGB, as in the viewer.
  uint32_t strength;  // Its living agents that the client knew of at the last phalanx_draw.
  uint32_t alive;     // These four are 0 until the match has ended.
  uint32_t kills;
  uint32_t losses;
  uint32_t damage;
} phalanx_team;

// phalanx_team: the rows of "teams". From version 2.
PHALANX_API phalanx_status phalanx_get_teams(phalanx_client* client, phalanx_list* teams);

typedef struct phalanx_map {
  uint32_t size;
  uint32_t version;  // It changes if a reconnect finds another map.
  uint32_t columns;  // The origin is the south-west corner, and rows run from the south.
  uint32_t rows;
  const uint8_t* walls;  // 0 or 1 for each cell; null on open ground.
  const float* heights;  // At each cell's centre; null on level ground.
  float cell_size;
  float wall_height;
} phalanx_map;

PHALANX_API phalanx_status phalanx_get_map(phalanx_client* client, phalanx_map* map);

// Each cell's kind of ground, in the map's order: 0 for plain ground, or 1 + a row of "terrain".
// It gives null where nothing is painted, as under rules 1. From version 2.
PHALANX_API phalanx_status phalanx_get_ground(phalanx_client* client, const uint8_t** kinds);

// The ground's height at a point, or at the map's nearest. From version 2.
PHALANX_API phalanx_status phalanx_get_height(phalanx_client* client, float x, float y,
                                              float* height);

enum { PHALANX_LINE = 0, PHALANX_COLUMN = 1, PHALANX_WEDGE = 2, PHALANX_LOOSE = 3 };

typedef struct phalanx_squad {
  uint32_t squad;  // As commands name it.
  uint32_t unit;
  uint32_t alive;
  uint32_t is_hero;
  uint32_t fighting;
  float centre[2];

  // From version 2. The first five are as a banner's.
  uint32_t morale;
  uint32_t routing;
  uint32_t order;
  uint32_t stance;
  float facing;
  uint32_t formation;    // A streamed watcher is told neither this,
  float destination[2];  // nor this, which is then the centre.
} phalanx_squad;

// phalanx_squad: the living ones of its slot or, with no slot, of those whom it watches.
PHALANX_API phalanx_status phalanx_get_squads(phalanx_client* client, phalanx_list* squads);

// There may be more of each later. An enemy's are unknown, and so is a stance under rules 1.
enum {
  PHALANX_ORDER_UNKNOWN = 0,
  PHALANX_ORDER_ATTACK = 1,
  PHALANX_ORDER_MOVE = 2,
  PHALANX_ORDER_HOLD = 3,
  PHALANX_ORDER_STOP = 4,
  PHALANX_ORDER_FALL_BACK = 5,
  PHALANX_ORDER_PATROL = 6,
};

// The command "stance" takes one of the first three.
enum {
  PHALANX_STANCE_AGGRESSIVE = 0,
  PHALANX_STANCE_DEFENSIVE = 1,
  PHALANX_STANCE_HOLD_FIRE = 2,
  PHALANX_STANCE_UNKNOWN = 255,
};

// What to show over a squad. An enemy's count, centre and facing are of its members in sight.
typedef struct phalanx_banner {
  uint32_t id;     // The same for as long as the squad stays in sight.
  uint32_t squad;  // As commands name it, or PHALANX_NONE if phalanx_get_squads does not list it.
  uint32_t team;
  uint32_t unit;
  uint32_t count;
  uint32_t morale;  // From 0 to 100.
  uint32_t routing;
  uint32_t order;
  uint32_t stance;
  float facing;
  float centre[2];
} phalanx_banner;

// phalanx_banner: its own squads, its allies' and the enemies' in sight, but no heroes. A streamed
// client hears of them once a second, and of others' only near where it looks. From version 2.
PHALANX_API phalanx_status phalanx_get_banners(phalanx_client* client, phalanx_list* banners);

// Its own hero, as predicted.
typedef struct phalanx_hero {
  uint32_t size;
  uint32_t agent;
  uint32_t unit;
  uint32_t steered;  // 0 while it fights by itself.
  float position[3];
  float yaw;
  float health;
  float resource;
  uint32_t skills[6];  // Rows of "skills", or PHALANX_NONE.
  float cooldowns[6];  // Seconds left.
} phalanx_hero;

// PHALANX_ERROR_ABSENT unless it has a living hero.
PHALANX_API phalanx_status phalanx_get_hero(phalanx_client* client, phalanx_hero* hero);

// double: its slot's stock of each row of "resources". With no slot there are none. From version 2.
PHALANX_API phalanx_status phalanx_get_resources(phalanx_client* client, phalanx_list* stocks);

// How its slot stands with a row of "actions", which the command "act" takes as its `action`.
typedef struct phalanx_action {
  const char* refusal;  // Why it cannot be ordered now, such as "cannot_afford"; or "".
  uint32_t action;
  uint32_t pending;  // How many are paid for and not done yet.
  uint32_t done;
  float cooldown;      // Seconds left.
  float seconds_left;  // Until the next of those pending is done.
  uint32_t reserved;
  uint32_t price[8];  // By resource, with that of the structure that it places.
} phalanx_action;

// phalanx_action: one for each row. With no slot there are none. From version 2.
PHALANX_API phalanx_status phalanx_get_actions(phalanx_client* client, phalanx_list* actions);

typedef struct phalanx_buff {
  uint32_t buff;  // A row of "buffs".
  uint32_t stacks;
  float seconds_left;
} phalanx_buff;

// phalanx_buff: those of its hero.
PHALANX_API phalanx_status phalanx_get_buffs(phalanx_client* client, phalanx_list* buffs);

// double: an agent's fields in a game's own column, in order. In a pool they come row after row,
// and each row starts with the agent. The agent is PHALANX_NONE for a column that is about none.
// PHALANX_ERROR_ABSENT unless this client is in the column's audience and the agent has a row.
PHALANX_API phalanx_status phalanx_get_column(phalanx_client* client, const char* column,
                                              uint32_t agent, phalanx_list* values);

// The name of a row of "teams", "slots", "gates", "units", "skills", "buffs", "projectiles" or,
// from version 2, "terrain", "structures", "resources", "actions", "clips" or a game's own public
// table. Past the last row it is PHALANX_ERROR_ABSENT.
PHALANX_API phalanx_status phalanx_get_name(phalanx_client* client, const char* table, uint32_t row,
                                            const char** name);

// double: a cell of one of those tables, by the name that content gives its column.
PHALANX_API phalanx_status phalanx_get_cell(phalanx_client* client, const char* table, uint32_t row,
                                            const char* column, phalanx_list* values);

// The text for a key of the language tables, such as "unit.archer"; with none, the key.
PHALANX_API phalanx_status phalanx_translate(phalanx_client* client, const char* key,
                                             const char** text);

// A file that the content copies into its packs, by its path there. It is PHALANX_ERROR_ABSENT
// until the art has come, and always with PHALANX_NO_ART. From version 2.
PHALANX_API phalanx_status phalanx_get_file(phalanx_client* client, const char* path,
                                            const uint8_t** bytes, uint64_t* size);

// ---- Drawing. After each poll, call phalanx_draw before the others. ----

enum { PHALANX_SPRITE = 0, PHALANX_FAR = 1, PHALANX_MIDDLE = 2, PHALANX_NEAR = 3 };

typedef struct phalanx_lens {
  uint32_t size;
  float view_projection[16];  // From these axes, by columns. With zeros, nothing is culled.
  float eye[3];
  float near_distance;    // Within it an agent is PHALANX_NEAR,
  float middle_distance;  // then PHALANX_MIDDLE,
  float far_distance;     // then PHALANX_FAR, and beyond it a sprite. 0 for no sprites.
} phalanx_lens;

// What scripts and timelines ask for, and the fog.
typedef struct phalanx_frame {
  uint32_t size;
  uint32_t figure_count;
  double seconds;            // Of the battle.
  uint32_t figures_version;  // When it changes, upload the figures again.
  uint32_t fog_version;      // Likewise.
  const uint8_t* fog;        // 255 where seen and 0 where not, row by row; null when all is seen.
  uint32_t fog_columns;
  uint32_t fog_rows;
  float fog_square;  // A side, in metres.

  uint32_t can_skip;
  const char* subtitle;  // Or "".
  float camera_from[3];
  float camera_look[3];
  float camera_fov;  // From top to bottom. 0 while the camera is the player's.
  float fade[4];     // Red, green, blue and opacity.
  float rain, snow, mist, darkness;
  float wind[2];
  uint32_t reserved;
} phalanx_frame;

// Works out the picture for this moment. With a null lens, every agent is PHALANX_FAR. A hero that
// this client steers is never culled, and always PHALANX_NEAR.
PHALANX_API phalanx_status phalanx_draw(phalanx_client* client, const phalanx_lens* lens,
                                        phalanx_frame* frame);

enum { PHALANX_TRANSLUCENT = 1, PHALANX_HERO = 2 };
enum { PHALANX_ACTOR = 4 };  // A timeline's own, whose `agent` is PHALANX_NONE. From version 2.

// One agent, to be copied into a vertex buffer as it is. These 44 bytes never change.
typedef struct phalanx_instance {
  float position[3];
  // Draw mix(mix(frames[0], frames[1], weights[0]), frames[2], weights[1]). Frames have fractions.
  // For a sprite, frames[0] is a place in the figure's sprite_frames.
  float frames[3];
  uint8_t weights[2];  // Of 255, as are the next six.
  uint8_t glow, dissolve, ice, fire, poison;
  uint8_t health;  // 0 once it is dying.
  uint16_t yaw;    // Of 65536.
  uint8_t team;
  uint8_t flags;
  uint32_t agent;  // As this client's commands name it.
  uint16_t squad;  // Likewise, or 65535. A streamed watcher guesses it, by the nearest squad.
  uint16_t unit;
} phalanx_instance;

// One draw call.
typedef struct phalanx_batch {
  const phalanx_instance* instances;
  uint32_t count;
  uint32_t figure;
  uint32_t level;
  uint32_t reserved;
} phalanx_batch;

// phalanx_batch: every agent in view, its own hero included, unless a cutscene hides it.
PHALANX_API phalanx_status phalanx_get_batches(phalanx_client* client, phalanx_list* batches);

// A drawn agent, for an engine that animates its own meshes. It needs no art. From version 2.
typedef struct phalanx_agent {
  uint32_t size;  // Needed only by phalanx_get_agent.
  uint32_t level;
  phalanx_instance instance;
  float velocity[2];
  uint32_t clips[3];  // Rows of "clips". PHALANX_NONE is the rest pose.
  float times[3];     // Seconds into each.
  float weights[3];   // They add up to 1.
} phalanx_agent;

// phalanx_agent: the living and the dying in the batches of a level, and of those nearer.
PHALANX_API phalanx_status phalanx_get_agents(phalanx_client* client, uint32_t level,
                                              phalanx_list* agents);

// One of those, by its id; or PHALANX_ERROR_ABSENT if the last draw left it out. It searches them
// all.
PHALANX_API phalanx_status phalanx_get_agent(phalanx_client* client, uint32_t id,
                                             phalanx_agent* agent);

typedef struct phalanx_pick {
  uint32_t size;
  uint32_t hits_ground;
  float ground[3];  // Where it does, also behind an agent or off the map.
  phalanx_instance
      instance;  // The first living agent that it meets. `agent` is PHALANX_NONE for none.
} phalanx_pick;

// What a ray meets among the drawn agents and the ground. Both arrays are of 3. From version 2.
PHALANX_API phalanx_status phalanx_pick_ray(phalanx_client* client, const float* origin,
                                            const float* direction, phalanx_pick* pick);

// phalanx_instance: the living that the last draw's lens shows between two corners. Their
// coordinates run from -1 at the picture's left and bottom to 1 at its right and top. From
// version 2.
PHALANX_API phalanx_status phalanx_pick_box(phalanx_client* client, float x0, float y0, float x1,
                                            float y1, phalanx_list* instances);

// These 12 bytes never change. From version 2.
typedef struct phalanx_vertex {
  uint16_t uv[2];        // Of 65535, from the texture's top left.
  uint8_t colour[3];     // sRGB.
  uint8_t team;          // 255 where the team's colour replaces the hue.
  uint8_t textured;      // 255 where the texture multiplies the colour.
  uint8_t alpha_cutoff;  // A pixel whose texture has less alpha is not drawn.
  uint8_t reserved[2];
} phalanx_vertex;

// A mesh and its vertex animation texture, as docs/figures.md lays them out.
typedef struct phalanx_figure {
  uint32_t size;
  uint32_t vertex_count;
  const uint8_t* vertices;  // Each is a phalanx_vertex.
  const uint32_t* indices;
  const uint16_t* texels;  // RGBA, at frame * vertex_count + vertex.
  const uint8_t* colours;  // sRGB with alpha, row by row from the top; null if it has none.
  uint32_t frame_count;
  uint32_t colours_width;
  uint32_t colours_height;
  uint32_t first_index[4];  // By level. A sprite's are those of the far mesh.
  uint32_t index_count[4];
  float low[3];  // The box that the texels' positions span.
  float extent[3];
  float height;             // Standing idle.
  float sprite_frames[12];  // The frames from which to paint its sprites.

  // From version 2. They are "" and 0 for the pawn that stands in for missing art.
  const char* name;
  uint64_t hash;  // It changes whenever the figure does.
} phalanx_figure;

PHALANX_API phalanx_status phalanx_get_figure(phalanx_client* client, uint32_t index,
                                              phalanx_figure* figure);

typedef struct phalanx_figure_clip {
  const char* name;  // As in "clips".
  uint32_t first_frame;
  uint32_t frame_count;
} phalanx_figure_clip;

// phalanx_figure_clip: where each of a figure's clips is in its texture. From version 2.
PHALANX_API phalanx_status phalanx_get_figure_clips(phalanx_client* client, uint32_t index,
                                                    phalanx_list* clips);

typedef struct phalanx_projectile {
  uint32_t projectile;  // A row of "projectiles".
  float position[3];
  float velocity[3];
  uint32_t reserved;
  uint64_t id;  // The same throughout its flight. From version 2.
} phalanx_projectile;

// phalanx_projectile: those in flight and in sight.
PHALANX_API phalanx_status phalanx_get_projectiles(phalanx_client* client, phalanx_list* list);

typedef struct phalanx_gate {
  float from[2];
  float to[2];
  uint32_t open;
} phalanx_gate;

// phalanx_gate: the rows of "gates".
PHALANX_API phalanx_status phalanx_get_gates(phalanx_client* client, phalanx_list* gates);

enum { PHALANX_RISING = 1, PHALANX_OPEN = 2 };

typedef struct phalanx_structure {
  uint32_t id;    // The same for as long as it is known to stand.
  uint32_t type;  // A row of "structures".
  uint32_t team;
  uint32_t flags;
  float from[2];
  float to[2];
  float height;
  float health;  // From 0 to 1.
} phalanx_structure;

// phalanx_structure: its team's, and the enemy's as they were last seen. From version 2.
PHALANX_API phalanx_status phalanx_get_structures(phalanx_client* client, phalanx_list* structures);

enum {
  PHALANX_CUE_MESSAGE = 0,  // For these two, `text` is the words, translated.
  PHALANX_CUE_OBJECTIVE = 1,
  PHALANX_CUE_BLAST = 2,   // A radial force, with a place and a radius.
  PHALANX_CUE_EFFECT = 3,  // The same, and `text` is its kind, such as "smoke".
  PHALANX_CUE_SOUND = 4,   // For these three, `text` is the engine's name for the asset.
  PHALANX_CUE_VIDEO = 5,
  PHALANX_CUE_ANIMATION = 6,
  PHALANX_CUE_HIDDEN_PANEL = 7,  // `text` names a panel that a cutscene hides. From version 2.
};

typedef struct phalanx_cue {
  const char* text;
  double began;   // As the frame's `seconds`. With the rest, it tells a cue from one already seen.
  uint32_t kind;  // Ignore one that you do not know.
  float position[3];
  float radius;
  uint32_t reserved;
  uint64_t id;  // The same for as long as it is listed. From version 2.
} phalanx_cue;

// phalanx_cue: all that is to be showing or sounding now.
PHALANX_API phalanx_status phalanx_get_cues(phalanx_client* client, phalanx_list* cues);

// A message's unit, to be drawn by itself. It stands at the origin, and faces east.
typedef struct phalanx_portrait {
  const char* text;  // These two are those of its message among the cues.
  double began;
  phalanx_instance instance;
  uint32_t figure;
  float camera_from[3];
  float camera_look[3];
  float camera_fov;
  uint32_t reserved;
} phalanx_portrait;

// phalanx_portrait: one for each message that has one. From version 2.
PHALANX_API phalanx_status phalanx_get_portraits(phalanx_client* client, phalanx_list* portraits);

typedef struct phalanx_marker {
  uint32_t id;        // The script's number for it.
  uint32_t on_agent;  // 1 if it follows an agent, at its feet; 0 if it lies on the ground.
  float position[3];
} phalanx_marker;

// phalanx_marker: what the script points this player at. From version 2.
PHALANX_API phalanx_status phalanx_get_markers(phalanx_client* client, phalanx_list* markers);

typedef struct phalanx_asset {
  const char* name;  // These two are the `text` and the `kind` of the cues that will use it.
  uint32_t kind;
  uint32_t reserved;
} phalanx_asset;

// phalanx_asset: what the playing and the coming timelines need, until it is reported loaded. It is
// empty without PHALANX_LOADS_ASSETS. From version 2.
PHALANX_API phalanx_status phalanx_get_assets(phalanx_client* client, phalanx_list* assets);

// Reports an asset, also one that failed to load. The next phalanx_draw counts it. From version 2.
PHALANX_API phalanx_status phalanx_asset_loaded(phalanx_client* client, uint32_t kind,
                                                const char* name);

// Gives the player back the camera, and votes to end the cutscene for everyone.
PHALANX_API phalanx_status phalanx_skip(phalanx_client* client);

// ---- A match in this process. From version 2. ----

typedef struct phalanx_host phalanx_host;

enum {
  PHALANX_REPLACE = 1,         // A file that is to be written may exist already.
  PHALANX_WAIT_FOR_READY = 2,  // The lobby also waits until every connected player is ready.
  PHALANX_NO_COMMANDERS = 4,  // A slot with no player has a commander only if the scenario says so.
};

typedef struct phalanx_host_options {
  uint32_t size;
  uint32_t flags;
  void* user;            // Given to each callback.
  const char* build;     // A folder that `phalanx content build` wrote.
  const char* scenario;  // Its name there. Optional if the build has only one.
  const char* load;  // Or a saved game or a replay, to go on from its end. `build` is then for art.
  uint64_t seed;     // 0 for the scenario's, or a random one.

  // The rest are optional.
  const char* record;          // A replay to write. It is complete once the match has ended.
  const char* listen;          // "HOST:PORT", to serve other machines over UDP. Port 0 takes any.
  const char* public_address;  // Where they reach it, if elsewhere. A wildcard needs one.
  // To serve them over the game's own transport. A peer is the game's number for a machine.
  void (*send)(void* user, uint64_t peer, const uint8_t* datagram, uint32_t size);
  void (*parallel_for)(void* user, uint32_t count, void (*job)(void* context, uint32_t i),
                       void* context);
  void (*log)(void* user, uint32_t level, const char* line);
  uint32_t min_players;  // The lobby lasts until this many clients have loaded.
  uint32_t reserved;
} phalanx_host_options;

PHALANX_API phalanx_status phalanx_host_create(const phalanx_host_options* options,
                                               phalanx_host** host);

// Stops the match and frees the host. Its clients may be destroyed before or after.
PHALANX_API phalanx_status phalanx_host_destroy(phalanx_host* host);

// Lets a frame's time pass, at the host's speed, and makes the ticks that fall due. Call it every
// frame, also in a lobby or a pause. A frame counts as a quarter of a second at most.
PHALANX_API phalanx_status phalanx_host_run(phalanx_host* host, double seconds);

// Lets the time of some ticks pass, at once. A lobby or a pause makes no tick in it.
PHALANX_API phalanx_status phalanx_host_step(phalanx_host* host, uint32_t ticks);

// From 1/16 to 16. A host that serves other machines keeps to 1.
PHALANX_API phalanx_status phalanx_host_set_speed(phalanx_host* host, float speed);

// PHALANX_ERROR_WRONG_ORDER in the lobby, and after the end.
PHALANX_API phalanx_status phalanx_host_set_paused(phalanx_host* host, uint32_t paused);

// Ends the match where it stands.
PHALANX_API phalanx_status phalanx_host_stop(phalanx_host* host);

// Writes a saved game, wholly or not at all. `flags` may have PHALANX_REPLACE.
PHALANX_API phalanx_status phalanx_host_save(phalanx_host* host, const char* path, uint32_t flags);

typedef struct phalanx_host_standing {
  uint32_t size;
  uint32_t phase;
  const char* error;  // Why its replay cannot be written, or "". The match goes on regardless.
  uint64_t hash;      // The tick's, as a replay has it. It is the same on every machine.
  uint32_t tick;
  uint32_t winner;
  uint32_t clients;
  uint32_t port;  // 0 unless it listens.
} phalanx_host_standing;

PHALANX_API phalanx_status phalanx_host_get_standing(phalanx_host* host,
                                                     phalanx_host_standing* standing);

enum {
  PHALANX_JOIN_LOCKSTEP = 1,  // By default a client is streamed.
  PHALANX_JOIN_SPECTATE = 2,
  PHALANX_JOIN_TRUSTED = 4,  // It may have those two under fog, which they see through.
};

typedef struct phalanx_join {
  uint32_t size;
  uint32_t flags;
  const char* name;    // These three are optional.
  const char* slot;    // By name. By default any free one, or failing that a team to watch.
  const char* rejoin;  // From an earlier grant, to have that role again.
} phalanx_join;

// Makes a trusted client in this process, which keeps the host's time. `options` may be null, and
// its token, transport and clock are not used.
PHALANX_API phalanx_status phalanx_host_join(phalanx_host* host, const phalanx_join* join,
                                             const phalanx_options* options,
                                             phalanx_client** client);

typedef struct phalanx_grant {
  uint32_t size;
  uint32_t slot;
  const uint8_t* token;  // Good for one connection, within 30 seconds.
  const char* rejoin;    // A secret.
} phalanx_grant;

// Admits a client on another machine. The game takes the token there, by a private channel.
PHALANX_API phalanx_status phalanx_host_admit(phalanx_host* host, const phalanx_join* join,
                                              phalanx_grant* grant);

// Hands a host with a `send` callback a datagram that the game's transport has brought.
PHALANX_API phalanx_status phalanx_host_receive(phalanx_host* host, uint64_t peer,
                                                const uint8_t* datagram, uint32_t size);

// ---- Replays. From version 2. ----

typedef struct phalanx_replay {
  uint32_t size;
  uint32_t reserved;
  const char* path;      // Either this,
  const uint8_t* bytes;  // or these, which are copied.
  uint64_t byte_count;
  const char* build;  // Optional: the folder with its art, which a replay does not hold.
} phalanx_replay;

// Makes a client that plays a replay as it is polled. It is PHALANX_PLAYING throughout, and takes
// no orders. `options` may be null, and its token and transport are not used.
PHALANX_API phalanx_status phalanx_replay_open(const phalanx_replay* replay,
                                               const phalanx_options* options,
                                               phalanx_client** client);

// Goes to a tick, or to the nearest that it has, by playing on from the keyframe before that.
PHALANX_API phalanx_status phalanx_replay_seek(phalanx_client* client, uint32_t tick);

// From 0, which pauses it, to 16.
PHALANX_API phalanx_status phalanx_replay_set_speed(phalanx_client* client, float speed);

// Shows what the player in a slot saw. With PHALANX_NONE, as at first, it shows everything.
PHALANX_API phalanx_status phalanx_replay_set_fog(phalanx_client* client, uint32_t slot);

typedef struct phalanx_replay_standing {
  uint32_t size;
  float speed;    // Damage sets it to 0, and the client's standing has the `error`.
  uint64_t hash;  // Of the tick that it shows.
  uint32_t first_tick;
  uint32_t last_tick;
} phalanx_replay_standing;

PHALANX_API phalanx_status phalanx_replay_get_standing(phalanx_client* client,
                                                       phalanx_replay_standing* standing);

#ifdef __cplusplus
}
#endif

#endif  // PHALANX_CLIENT_H_
