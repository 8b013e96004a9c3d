// What the parts of the C program share, besides the checks of release 1.0's program.

#ifndef MATCH_H_
#define MATCH_H_

#include "../../release-1.0/c/checks.h"

// Steps the host, polls and draws until the condition holds.
#define PLAY_UNTIL(condition) UNTIL(StepHost() && (condition))

// Declares `name`, with the items that a call lists, and `name_count`. They last until the next
// poll.
#define GET(type, name, function, ...)    \
  phalanx_list* name##_list = LIST(type); \
  OK(function(__VA_ARGS__, name##_list)); \
  const type* name = name##_list->items;  \
  const uint32_t name##_count = name##_list->count

// The rows of "actions".
enum { kTower, kPageant, kRegicide, kPlague, kTriumph };

// What the polls have brought.
typedef struct News {
  uint32_t chats, pings, token_requests, refused_order;
} News;

extern News news;

// In main.c.
int StepHost(void);

// In playing.c.
void Act(uint32_t action, const char* argument, double value);
phalanx_match Match(void);
void CheckLobby(void);
void CheckGround(void);
void CheckBanners(void);
void CheckSquads(void);
void CheckBuilding(void);
void CheckHeroAndRespawn(void);

// In drawing.c.
void CheckPicking(void);
void CheckFigures(void);
void CheckArrowsAndBodies(void);
void CheckCutscene(void);

#endif  // MATCH_H_
