// What the parts of the C program share.

#ifndef CHECKS_H_
#define CHECKS_H_

#include <math.h>
#include <phalanx/client.h>
#include <stddef.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : Fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == PHALANX_OK)
#define NEAR(a, b, bound) (fabs((double)(a) - (double)(b)) <= (bound))
#define SAME(a, b) (strcmp(a, b) == 0)
#define AT(v, x, y, z) (NEAR((v)[0], x, 0.3) && NEAR((v)[1], y, 0.3) && NEAR((v)[2], z, 0.3))

// Polls and draws until the condition holds.
#define UNTIL(condition) \
  for (int polls = 0; Poll(), !(condition); ++polls) CHECK(polls < 20000 && #condition)

// A zeroed struct with its size set, and a list with room for 256 items. Both last until the next
// poll, which checks that the library wrote nothing past the sizes that this header gives them.
#define SIZED(type) ((type*)Sized(sizeof(type)))
#define LIST(type) List(sizeof(type))
void* Sized(uint32_t size);
phalanx_list* List(uint32_t item_size);

void Fail(const char* file, int line, const char* condition);
void Poll(void);
const char* NameOf(const char* table, uint32_t row);

// What the polls have brought.
typedef struct Heard {
  uint32_t deaths, routs, refusals;
} Heard;

extern phalanx_client* client;
extern phalanx_standing standing;  // As of the last poll, as is the next once it plays.
extern phalanx_frame frame;
extern Heard heard;

// In knowing.c.
void HearEvents(void);
void CheckTables(void);
void CheckHero(void);
void CheckOrders(void);
void CheckGame(int has_game);

// In drawing.c.
void CheckAgents(void);
void CheckProjectiles(void);
void CheckPresentation(void);
const phalanx_instance* FindInstance(const char* unit, uint8_t flags);

#endif  // CHECKS_H_
