#include "outcome.h"

// Null while the last failure is the library's.
static _Thread_local const char* own_reason;

bool Ok(phalanx_status status) {
  if (status != PHALANX_OK) own_reason = NULL;
  return status == PHALANX_OK;
}

Variant Outcome(phalanx_status status) { return Bool(Ok(status)); }

Variant Refuse(const char* reason) {
  own_reason = reason;
  return Bool(false);
}

METHOD(GetError) { return Text(own_reason != NULL ? own_reason : phalanx_last_error()); }

const Method kOutcomeMethods[] = {{"get_error", GetError, TYPE(STRING), {{0}}}, {0}};
