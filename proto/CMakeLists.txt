# Each NAME.fbs becomes the target phalanx_proto_NAME and the header "proto/NAME_generated.h".
file(GLOB schemas CONFIGURE_DEPENDS *.fbs)
foreach(schema IN LISTS schemas)
  get_filename_component(name ${schema} NAME_WE)
  set(header ${PROJECT_BINARY_DIR}/generated/proto/${name}_generated.h)
  add_custom_command(OUTPUT ${header} DEPENDS ${schema}
    COMMAND ${PHALANX_FLATC} --cpp --scoped-enums -o ${PROJECT_BINARY_DIR}/generated/proto ${schema})
  add_library(phalanx_proto_${name} INTERFACE ${header})
  target_include_directories(phalanx_proto_${name} SYSTEM INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated> $<BUILD_INTERFACE:${PHALANX_FLATBUFFERS_INCLUDE}>)
  phalanx_internal(phalanx_proto_${name})
  list(APPEND headers ${header})
endforeach()
add_custom_target(phalanx_schemas DEPENDS ${headers})
