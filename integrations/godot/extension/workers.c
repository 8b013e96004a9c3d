#include "workers.h"

#include "variant.h"

void ParallelFor(void* user, uint32_t count, void (*job)(void* context, uint32_t i),
                 void* context) {
  (void)user;
  if (count <= 1) {
    if (count == 1) job(context, 0);
    return;
  }
  const GodotString name = NewName("WorkerThreadPool");
  const GodotString description = NewString("Phalanx");
  GDExtensionObjectPtr pool = godot.global_get_singleton(&name);
  const Variant group = Int(godot.worker_thread_pool_add_native_group_task(
      pool, job, context, (int32_t)count, -1, true, &description));
  const Variant object = Wrap(TYPE(OBJECT), (const void*)&pool);
  Drop(Call(&object, "wait_for_group_task_completion", &group));
  Drop(object);
  DropString(description);
  DropName(name);
}
