#ifndef PHALANX_GODOT_WORKERS_H_
#define PHALANX_GODOT_WORKERS_H_

#include <stdint.h>

// The library's `parallel_for`, on Godot's WorkerThreadPool.
void ParallelFor(void* user, uint32_t count, void (*job)(void* context, uint32_t i), void* context);

#endif  // PHALANX_GODOT_WORKERS_H_
