#include "binding.h"

#include <stdlib.h>

#include "scratch.h"

typedef struct Instance {
  const Class* type;
  max_align_t self[];
} Instance;

static uint32_t CountParameters(const Method* method) {
  uint32_t count = 0;
  while (count < kMostParameters && method->parameters[count].name != NULL) ++count;
  return count;
}

static Variant Run(const Method* method, Instance* instance, const Variant* const* args) {
  const Variant result = method->body(instance->self, args);
  FreeScratch();
  return result;
}

// For a caller that does not know the types.
static void CallWithVariants(void* user, GDExtensionClassInstancePtr instance,
                             const GDExtensionConstVariantPtr* args, GDExtensionInt count,
                             GDExtensionVariantPtr result, GDExtensionCallError* error) {
  const Method* method = user;
  const int32_t wanted = (int32_t)CountParameters(method);
  if (count != wanted) {
    error->error = count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                  : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
    error->expected = wanted;
    return;
  }
  for (int32_t i = 0; i < wanted; ++i) {
    const GDExtensionVariantType type = method->parameters[i].type;
    if (godot.variant_can_convert_strict(godot.variant_get_type(args[i]), type)) continue;
    *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, (int32_t)type};
    return;
  }
  *(Variant*)result = Run(method, instance, (const Variant* const*)args);
}

// For typed GDScript, which passes bare values and a result that is already constructed.
static void CallWithValues(void* user, GDExtensionClassInstancePtr instance,
                           const GDExtensionConstTypePtr* args, GDExtensionTypePtr result) {
  const Method* method = user;
  const uint32_t count = CountParameters(method);
  Variant values[kMostParameters];
  const Variant* pointers[kMostParameters] = {0};
  for (uint32_t i = 0; i < count; ++i) {
    // A null object comes as a null pointer.
    values[i] = args[i] != NULL ? Wrap(method->parameters[i].type, args[i]) : (Variant){0};
    pointers[i] = &values[i];
  }
  const Variant value = Run(method, instance, pointers);
  if (method->result != TYPE(NIL)) {
    const GDExtensionPtrDestructor destroy = godot.variant_get_ptr_destructor(method->result);
    if (destroy != NULL) destroy(result);
    Unwrap(method->result, &value, result);
  }
  Drop(value);
  for (uint32_t i = 0; i < count; ++i) Drop(values[i]);
}

static void RegisterMethod(const GodotString* class_name, const Method* method) {
  enum { kDefaultUsage = 6 };
  GodotString name = NewName(method->name);
  GodotString no_name = NewName("");
  GodotString no_hint = NewString("");
  GDExtensionPropertyInfo result = {method->result, &no_name, &no_name, 0, &no_hint, kDefaultUsage};
  GodotString names[kMostParameters];
  GDExtensionPropertyInfo parameters[kMostParameters];
  GDExtensionClassMethodArgumentMetadata metadata[kMostParameters] = {0};
  const uint32_t count = CountParameters(method);
  for (uint32_t i = 0; i < count; ++i) {
    names[i] = NewName(method->parameters[i].name);
    parameters[i] = result;
    parameters[i].type = method->parameters[i].type;
    parameters[i].name = &names[i];
  }
  const GDExtensionClassMethodInfo info = {.name = &name,
                                           .method_userdata = (void*)method,
                                           .call_func = CallWithVariants,
                                           .ptrcall_func = CallWithValues,
                                           .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                           .has_return_value = method->result != TYPE(NIL),
                                           .return_value_info = &result,
                                           .argument_count = count,
                                           .arguments_info = parameters,
                                           .arguments_metadata = metadata};
  godot.classdb_register_extension_class_method(godot.library, class_name, &info);
  for (uint32_t i = 0; i < count; ++i) DropName(names[i]);
  DropString(no_hint);
  DropName(no_name);
  DropName(name);
}

static GDExtensionObjectPtr CreateInstance(void* user, GDExtensionBool notifies) {
  (void)notifies;  // A RefCounted does nothing on NOTIFICATION_POSTINITIALIZE.
  static const GDExtensionInstanceBindingCallbacks kNoCallbacks = {0};
  const Class* type = user;
  Instance* instance = calloc(1, sizeof(Instance) + type->size);
  if (instance == NULL) abort();
  instance->type = type;
  const GodotString base = NewName("RefCounted");
  const GodotString name = NewName(type->name);
  GDExtensionObjectPtr object = godot.classdb_construct_object2(&base);
  godot.object_set_instance(object, &name, instance);
  godot.object_set_instance_binding(object, godot.library, instance, &kNoCallbacks);
  DropName(name);
  DropName(base);
  return object;
}

static void FreeInstance(void* user, GDExtensionClassInstancePtr instance) {
  const Class* type = user;
  type->close(((Instance*)instance)->self);
  free(instance);
}

void RegisterClass(const Class* type) {
  const GodotString base = NewName("RefCounted");
  const GodotString name = NewName(type->name);
  const GodotString no_enum = NewName("");
  const GDExtensionClassCreationInfo4 info = {.is_exposed = true,
                                              .create_instance_func = CreateInstance,
                                              .free_instance_func = FreeInstance,
                                              .class_userdata = (void*)type};
  godot.classdb_register_extension_class4(godot.library, &name, &base, &info);
  for (const Method* const* table = type->methods; *table != NULL; ++table) {
    for (const Method* method = *table; method->name != NULL; ++method)
      RegisterMethod(&name, method);
  }
  for (const Constant* constant = type->constants; constant->name != NULL; ++constant) {
    const GodotString word = NewName(constant->name);
    godot.classdb_register_extension_class_integer_constant(godot.library, &name, &no_enum, &word,
                                                            constant->value, false);
    DropName(word);
  }
  DropName(no_enum);
  DropName(name);
  DropName(base);
}

void UnregisterClass(const Class* type) {
  const GodotString name = NewName(type->name);
  godot.classdb_unregister_extension_class(godot.library, &name);
  DropName(name);
}

void* InstanceOf(const Variant* object, const Class* type) {
  GDExtensionObjectPtr pointer = NULL;
  Unwrap(TYPE(OBJECT), object, (void*)&pointer);
  if (pointer == NULL) return NULL;
  Instance* instance = godot.object_get_instance_binding(pointer, godot.library, NULL);
  return instance != NULL && instance->type == type ? instance->self : NULL;
}
