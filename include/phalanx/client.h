// The C interface to a Phalanx client. docs/engines.md is its manual. Later releases only add to
// it: functions, constants, and members at the ends of structs.
//
// Units    Metres, seconds and degrees. X is east, Y north and Z up; yaw 0 faces east and grows
//          anticlockwise. Text is UTF-8.
// Errors   A function returns PHALANX_OK or a negative code, and then has written nothing but a
//          list's count. Later releases may add codes. phalanx_last_error has the cause in words,
//          which may change. Nothing is thrown.
// Sizes    Zero a struct and set its `size` to its sizeof, whether the library is to read it or to
//          fill it. A list's items grow likewise, by `item_size`. phalanx_list, phalanx_argument
//          and phalanx_instance never change. Ignore bits of `flags` that you do not know.
// Memory   A pointer that the library gives out is its own. It lasts until the next phalanx_poll
//          or phalanx_draw on that client.
// Threads  Any thread may use a client, one at a time. Clients share nothing. The library starts no
//          thread, and calls back only from within phalanx_poll. A callback must return: it may
//          not throw or jump out.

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
  PHALANX_ERROR_FULL = -7,          // Too many orders are waiting to be sent.
  PHALANX_ERROR_INTERNAL = -8,      // Such as no memory. All that is left is to destroy the client.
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

enum { PHALANX_NO_ART = 1 };  // Download no figures or languages. Every unit is then a plain pawn.

// The last 4,000 that phalanx_draw saw die stay in the batches, with no health. From version 2.
enum { PHALANX_KEEP_BODIES = 2 };

// A timeline waits for what phalanx_get_assets lists, and a cutscene is black until then. From
// version 2.
enum { PHALANX_LOADS_ASSETS = 4 };

typedef struct phalanx_options {
  uint32_t size;
  uint32_t flags;
  void* user;  // Given to both callbacks.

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
} phalanx_options;

// Makes a client, which connects as it is polled.
PHALANX_API phalanx_status phalanx_create(const phalanx_options* options, phalanx_client** client);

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
  uint32_t face_aim;   // 1 to face along `aim` while moving. A match of rules 1 ignores it.
} phalanx_input;

PHALANX_API phalanx_status phalanx_steer(phalanx_client* client, const phalanx_input* input);

typedef struct phalanx_path_point {
  float position[3];
  float seconds;  // From now.
} phalanx_path_point;

// phalanx_path_point: where the hero would be on each tick if it used skill n, from 1, now. The aim
// is from the hero. The list is empty if the skill is not ready or does not move the hero.
PHALANX_API phalanx_status phalanx_preview_skill(phalanx_client* client, uint32_t skill,
                                                 float aim_x, float aim_y, phalanx_list* path);

// ---- What a client knows ----
// Each comment names the type of a list's items. Where a field comes as a double, a flag is 0 or 1,
// a choice is its place from 0, a moment is a tick, and an agent or a row may be PHALANX_NONE.
// Whole numbers are exact up to 2^53.

enum {
  PHALANX_EVENT_BATTLE = 0,   // One that it listens for. `values` are its fields, in order.
  PHALANX_EVENT_REFUSAL = 1,  // `name` is the command, and `text` the reason, such as "not_yours".
  PHALANX_EVENT_NOTICE = 2,   // `text` is words for the player.
  PHALANX_EVENT_DESYNC = 3,   // `text` is what differed. The client is repaired by itself.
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

typedef struct phalanx_squad {
  uint32_t squad;  // As commands name it.
  uint32_t unit;
  uint32_t alive;
  uint32_t is_hero;
  uint32_t fighting;
  float centre[2];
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
// from version 2, "terrain", "structures", "resources", "actions" or a game's own public table.
// Past the last row it is PHALANX_ERROR_ABSENT.
PHALANX_API phalanx_status phalanx_get_name(phalanx_client* client, const char* table, uint32_t row,
                                            const char** name);

// double: a cell of one of those tables, by the name that content gives its column.
PHALANX_API phalanx_status phalanx_get_cell(phalanx_client* client, const char* table, uint32_t row,
                                            const char* column, phalanx_list* values);

// The text for a key of the language tables, such as "unit.archer"; with none, the key.
PHALANX_API phalanx_status phalanx_translate(phalanx_client* client, const char* key,
                                             const char** text);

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

// A mesh and its vertex animation texture, as docs/figures.md lays them out.
typedef struct phalanx_figure {
  uint32_t size;
  uint32_t vertex_count;
  const uint8_t* vertices;  // 12 bytes each.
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
} phalanx_figure;

PHALANX_API phalanx_status phalanx_get_figure(phalanx_client* client, uint32_t index,
                                              phalanx_figure* figure);

typedef struct phalanx_projectile {
  uint32_t projectile;  // A row of "projectiles".
  float position[3];
  float velocity[3];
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

#ifdef __cplusplus
}
#endif

#endif  // PHALANX_CLIENT_H_
