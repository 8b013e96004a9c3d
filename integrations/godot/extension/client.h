// PhalanxClient: a phalanx_client, which is null until it is opened.

#ifndef PHALANX_GODOT_CLIENT_H_
#define PHALANX_GODOT_CLIENT_H_

#include "outcome.h"

typedef struct Client {
  phalanx_client* handle;
  phalanx_frame frame;  // The last that was drawn. Its pointers end with the next poll or seek.
} Client;

extern const Class kClientClass;
extern const Method kInputMethods[];
extern const Method kQueryMethods[];
extern const Method kDrawingMethods[];

static inline phalanx_client* HandleOf(void* self) { return ((Client*)self)->handle; }

// From the keys `flags`, `events`, `language`, `cache_folder` and `patience`.
phalanx_options OptionsOf(const Variant* dictionary);

// Fills a phalanx_list in scratch memory, by a call that names it. After a failure it is empty.
#define FILL(list, call)                                                  \
  do {                                                                    \
    (list).capacity = 64;                                                 \
    phalanx_status filled;                                                \
    do {                                                                  \
      if ((list).count > (list).capacity) (list).capacity = (list).count; \
      (list).items = Scratch((size_t)(list).capacity * (list).item_size); \
      filled = (call);                                                    \
    } while (filled == PHALANX_ERROR_SHORT_BUFFER);                       \
    if (!Ok(filled)) (list).count = 0;                                    \
  } while (0)

// An Array with a record for each item.
Variant Records(const phalanx_list* list, Variant (*record)(const void* item));

#endif  // PHALANX_GODOT_CLIENT_H_
