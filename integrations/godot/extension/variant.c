#include "variant.h"

#include <string.h>

#include "scratch.h"

GodotString NewString(const char* text) {
  GodotString string;
  godot.string_new_with_utf8_chars(&string, text != NULL ? text : "");
  return string;
}

GodotString NewName(const char* text) {
  GodotString name;
  godot.string_name_new_with_utf8_chars(&name, text);
  return name;
}

void DropString(GodotString string) { godot.variant_get_ptr_destructor(TYPE(STRING))(&string); }
void DropName(GodotString name) { godot.variant_get_ptr_destructor(TYPE(STRING_NAME))(&name); }
void Drop(Variant value) { godot.variant_destroy(&value); }

Variant Wrap(GDExtensionVariantType type, const void* value) {
  Variant wrapped;
  godot.get_variant_from_type_constructor(type)(&wrapped, (void*)value);
  return wrapped;
}

Variant Empty(GDExtensionVariantType type) {
  Variant value;
  GDExtensionCallError error;
  godot.variant_construct(type, &value, NULL, 0, &error);
  return value;
}

Variant Bool(bool value) { return Wrap(TYPE(BOOL), &(GDExtensionBool){value}); }
Variant Int(int64_t value) { return Wrap(TYPE(INT), &value); }
Variant Float(double value) { return Wrap(TYPE(FLOAT), &value); }

Variant Text(const char* text) {
  const GodotString string = NewString(text);
  const Variant value = Wrap(TYPE(STRING), &string);
  DropString(string);
  return value;
}

Variant Point(float east, float north, float up) {
  return Wrap(TYPE(VECTOR3), (float[]){east, up, -north});
}

static void* Inside(const Variant* value) {
  return godot.variant_get_ptr_internal_getter(godot.variant_get_type(value))((void*)value);
}

static Variant Sized(GDExtensionVariantType type, size_t count) {
  const Variant array = Empty(type);
  const Variant size = Int((int64_t)count);
  Drop(Call(&array, "resize", &size));
  return array;
}

Variant Bytes(const void* bytes, size_t count) {
  if (bytes == NULL || count == 0) return Empty(TYPE(PACKED_BYTE_ARRAY));
  const Variant array = Sized(TYPE(PACKED_BYTE_ARRAY), count);
  memcpy(godot.packed_byte_array_operator_index(Inside(&array), 0), bytes, count);
  return array;
}

Variant Floats(const float* floats, size_t count) {
  if (floats == NULL || count == 0) return Empty(TYPE(PACKED_FLOAT32_ARRAY));
  const Variant array = Sized(TYPE(PACKED_FLOAT32_ARRAY), count);
  memcpy(godot.packed_float32_array_operator_index(Inside(&array), 0), floats,
         count * sizeof(float));
  return array;
}

void Unwrap(GDExtensionVariantType type, const Variant* value, void* out) {
  godot.get_variant_to_type_constructor(type)(out, (void*)value);
}

bool ToBool(const Variant* value) {
  GDExtensionBool flag;
  Unwrap(TYPE(BOOL), value, &flag);
  return flag;
}

int64_t ToInt(const Variant* value) {
  int64_t number;
  Unwrap(TYPE(INT), value, &number);
  return number;
}

uint32_t ToIndex(const Variant* value) {
  const int64_t number = ToInt(value);
  return number < 0 || number > UINT32_MAX ? UINT32_MAX : (uint32_t)number;
}

float ToFloat(const Variant* value) {
  double number;
  Unwrap(TYPE(FLOAT), value, &number);
  return (float)number;
}

const char* ToText(const Variant* value) {
  GodotString string;
  Unwrap(TYPE(STRING), value, &string);
  const GDExtensionInt length = godot.string_to_utf8_chars(&string, NULL, 0);
  char* text = Scratch((size_t)length + 1);
  godot.string_to_utf8_chars(&string, text, length);
  DropString(string);
  return text;
}

void ToPoint(const Variant* value, float point[3]) {
  float vector[3];
  Unwrap(TYPE(VECTOR3), value, vector);
  point[0] = vector[0];
  point[1] = -vector[2];
  point[2] = vector[1];
}

const uint8_t* ToBytes(const Variant* value, size_t* count) {
  const bool is_bytes = godot.variant_get_type(value) == TYPE(PACKED_BYTE_ARRAY);
  *count = is_bytes ? (size_t)CallForInt(value, "size") : 0;
  return *count == 0 ? NULL : godot.packed_byte_array_operator_index_const(Inside(value), 0);
}

Variant Call(const Variant* self, const char* method, const Variant* argument) {
  const GodotString name = NewName(method);
  Variant result;
  GDExtensionCallError error;
  godot.variant_call((void*)self, &name, (GDExtensionConstVariantPtr[]){argument}, argument != NULL,
                     &result, &error);
  DropName(name);
  return result;
}

int64_t CallForInt(const Variant* self, const char* method) {
  const Variant result = Call(self, method, NULL);
  return ToInt(&result);
}

void Append(Variant* array, Variant item) {
  Drop(Call(array, "append", &item));
  Drop(item);
}

void Put(Variant* dictionary, const char* key, Variant value) {
  const Variant name = Text(key);
  GDExtensionBool is_valid;
  godot.variant_set(dictionary, &name, &value, &is_valid);
  Drop(name);
  Drop(value);
}

Variant At(const Variant* container, Variant key) {
  Variant value;
  GDExtensionBool is_valid;
  godot.variant_get(container, &key, &value, &is_valid);
  Drop(key);
  return value;
}

int64_t IntAt(const Variant* dictionary, const char* key) {
  const Variant value = At(dictionary, Text(key));
  const int64_t number = ToInt(&value);
  Drop(value);
  return number;
}

const char* TextAt(const Variant* dictionary, const char* key) {
  const Variant value = At(dictionary, Text(key));
  const char* text = godot.variant_get_type(&value) == TYPE(NIL) ? "" : ToText(&value);
  Drop(value);
  return *text == '\0' ? NULL : text;
}
