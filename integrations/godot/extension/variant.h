// Godot's values, from C. A Variant passed by value is given away, and one passed by pointer is
// lent. Points cross between Phalanx's axes and Godot's here.

#ifndef PHALANX_GODOT_VARIANT_H_
#define PHALANX_GODOT_VARIANT_H_

#include <stddef.h>
#include <stdint.h>

#include "godot.h"

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

// As large as in a single-precision Godot. Zeros are null.
typedef struct Variant {
  uint64_t opaque[3];
} Variant;

// A String or a StringName.
typedef struct GodotString {
  void* opaque;
} GodotString;

GodotString NewString(const char* text);
GodotString NewName(const char* text);
void DropString(GodotString string);
void DropName(GodotString name);

Variant Wrap(GDExtensionVariantType type, const void* value);
Variant Empty(GDExtensionVariantType type);
Variant Bool(bool value);
Variant Int(int64_t value);
Variant Float(double value);
Variant Text(const char* text);
Variant Point(float east, float north, float up);
Variant Bytes(const void* bytes, size_t count);  // Empty if `bytes` is null.
Variant Floats(const float* floats, size_t count);
void Drop(Variant value);

void Unwrap(GDExtensionVariantType type, const Variant* value, void* out);
bool ToBool(const Variant* value);
int64_t ToInt(const Variant* value);
uint32_t ToIndex(const Variant* value);  // PHALANX_NONE for -1, and for all else out of range.
float ToFloat(const Variant* value);
const char* ToText(const Variant* value);  // In scratch memory.
void ToPoint(const Variant* value, float point[3]);
const uint8_t* ToBytes(const Variant* value, size_t* count);

// Calls a method that takes one argument or, with null, none.
Variant Call(const Variant* self, const char* method, const Variant* argument);
int64_t CallForInt(const Variant* self, const char* method);

void Append(Variant* array, Variant item);
void Put(Variant* dictionary, const char* key, Variant value);
Variant At(const Variant* container, Variant key);  // Null if it has no such key.

// A dictionary's entries. One that is missing is 0 or null, and so is an empty text.
int64_t IntAt(const Variant* dictionary, const char* key);
const char* TextAt(const Variant* dictionary, const char* key);

#endif  // PHALANX_GODOT_VARIANT_H_
