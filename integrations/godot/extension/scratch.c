#include "scratch.h"

#include <stdlib.h>

typedef struct Block {
  struct Block* next;
  max_align_t bytes[];
} Block;

static _Thread_local Block* blocks;

void* Scratch(size_t size) {
  Block* block = calloc(1, sizeof(Block) + size);
  if (block == NULL) abort();
  block->next = blocks;
  blocks = block;
  return block->bytes;
}

void FreeScratch(void) {
  while (blocks != NULL) {
    Block* next = blocks->next;
    free(blocks);
    blocks = next;
  }
}
