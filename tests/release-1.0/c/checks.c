#define _POSIX_C_SOURCE 200809L

#include "checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kFenceBytes = 64, kFence = 0xA5, kCapacity = 256, kMostBlocks = 4096 };

phalanx_client* client;
phalanx_standing standing;
phalanx_frame frame;
Heard heard;

static struct {
  uint8_t* bytes;
  size_t size;
} blocks[kMostBlocks];
static int block_count;

void Fail(const char* file, int line, const char* condition) {
  fprintf(stderr, "%s:%d: %s is false; the last error was '%s'\n", file, line, condition,
          phalanx_last_error());
  exit(1);
}

static void* Fenced(size_t size) {
  uint8_t* bytes = calloc(1, size + kFenceBytes);
  CHECK(bytes != NULL && block_count < kMostBlocks);
  memset(bytes + size, kFence, kFenceBytes);
  blocks[block_count].bytes = bytes;
  blocks[block_count++].size = size;
  return bytes;
}

static void CheckFences(void) {
  while (block_count > 0) {
    uint8_t* bytes = blocks[--block_count].bytes;
    for (int i = 0; i < kFenceBytes; ++i) CHECK(bytes[blocks[block_count].size + i] == kFence);
    free(bytes);
  }
}

void* Sized(uint32_t size) { return memcpy(Fenced(size), &size, sizeof size); }

phalanx_list* List(uint32_t item_size) {
  phalanx_list* list = Fenced(sizeof *list);
  list->items = Fenced((size_t)item_size * kCapacity);
  list->item_size = item_size;
  list->capacity = kCapacity;
  return list;
}

void Poll(void) {
  CheckFences();
  nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  OK(phalanx_poll(client));
  phalanx_standing* now = SIZED(phalanx_standing);
  OK(phalanx_get_standing(client, now));
  standing = *now;
  if (standing.state == PHALANX_FAILED) Fail(__FILE__, __LINE__, standing.error);
  if (standing.state == PHALANX_CONNECTING || standing.state == PHALANX_LOADING) return;
  HearEvents();
  phalanx_frame* drawn = SIZED(phalanx_frame);
  OK(phalanx_draw(client, NULL, drawn));
  frame = *drawn;
}

const char* NameOf(const char* table, uint32_t row) {
  const char* name = NULL;
  OK(phalanx_get_name(client, table, row, &name));
  return name;
}
