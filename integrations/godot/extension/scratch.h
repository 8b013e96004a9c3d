// Memory that lasts until the method that Godot called returns, so that no method frees anything.

#ifndef PHALANX_GODOT_SCRATCH_H_
#define PHALANX_GODOT_SCRATCH_H_

#include <stddef.h>

// Zeroed. It aborts if there is no memory, as Godot's own allocator does.
void* Scratch(size_t size);

// Frees this thread's.
void FreeScratch(void);

#endif  // PHALANX_GODOT_SCRATCH_H_
