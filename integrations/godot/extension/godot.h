// The functions of Godot's C interface that the extension calls.

#ifndef PHALANX_GODOT_GODOT_H_
#define PHALANX_GODOT_GODOT_H_

#include <gdextension_interface.h>
#include <stdbool.h>

#define GODOT_FUNCTIONS(X)                                                        \
  X(ClassdbConstructObject2, classdb_construct_object2)                           \
  X(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)            \
  X(ClassdbRegisterExtensionClassIntegerConstant,                                 \
    classdb_register_extension_class_integer_constant)                            \
  X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
  X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)          \
  X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)             \
  X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                 \
  X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                \
  X(GlobalGetSingleton, global_get_singleton)                                     \
  X(ImagePtrw, image_ptrw)                                                        \
  X(ObjectGetInstanceBinding, object_get_instance_binding)                        \
  X(ObjectSetInstance, object_set_instance)                                       \
  X(ObjectSetInstanceBinding, object_set_instance_binding)                        \
  X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)               \
  X(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const)    \
  X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)         \
  X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                  \
  X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                           \
  X(StringToUtf8Chars, string_to_utf8_chars)                                      \
  X(VariantCall, variant_call)                                                    \
  X(VariantCanConvertStrict, variant_can_convert_strict)                          \
  X(VariantConstruct, variant_construct)                                          \
  X(VariantDestroy, variant_destroy)                                              \
  X(VariantGet, variant_get)                                                      \
  X(VariantGetPtrDestructor, variant_get_ptr_destructor)                          \
  X(VariantGetType, variant_get_type)                                             \
  X(VariantSet, variant_set)                                                      \
  X(WorkerThreadPoolAddNativeGroupTask, worker_thread_pool_add_native_group_task)

typedef struct Godot {
  GDExtensionClassLibraryPtr library;
#define DECLARE(type, name) GDExtensionInterface##type name;
  GODOT_FUNCTIONS(DECLARE)
#undef DECLARE
} Godot;

extern Godot godot;

#endif  // PHALANX_GODOT_GODOT_H_
