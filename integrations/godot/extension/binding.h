// Registers a table of C functions as a RefCounted class with typed methods.

#ifndef PHALANX_GODOT_BINDING_H_
#define PHALANX_GODOT_BINDING_H_

#include "variant.h"

enum { kMostParameters = 5 };

typedef struct Parameter {
  const char* name;
  GDExtensionVariantType type;
} Parameter;

typedef struct Method {
  const char* name;
  Variant (*body)(void* self, const Variant* const* args);
  GDExtensionVariantType result;
  Parameter parameters[kMostParameters];
} Method;

typedef struct Constant {
  const char* name;
  int64_t value;
} Constant;

// Each of its lists ends with zeros.
typedef struct Class {
  const char* name;
  size_t size;  // Of an instance, which starts as zeros.
  void (*close)(void* self);
  const Method* const* methods;
  const Constant* constants;
} Class;

// Defines a method's body, which need not use both of its parameters.
#define METHOD(name)                                      \
  static Variant name(__attribute__((unused)) void* self, \
                      __attribute__((unused)) const Variant* const* args)

void RegisterClass(const Class* type);
void UnregisterClass(const Class* type);

// The instance within an object of that class; or else null.
void* InstanceOf(const Variant* object, const Class* type);

#endif  // PHALANX_GODOT_BINDING_H_
