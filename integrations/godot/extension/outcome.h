// How methods report failure: they return false or an empty value, and `get_error` says why.

#ifndef PHALANX_GODOT_OUTCOME_H_
#define PHALANX_GODOT_OUTCOME_H_

#include <phalanx/client.h>

#include "binding.h"

// Whether a call of the library succeeded. If not, it keeps the library's reason.
bool Ok(phalanx_status status);

// The same, as a method's result.
Variant Outcome(phalanx_status status);

// False, for a reason of the extension's own, which must be a literal.
Variant Refuse(const char* reason);

extern const Method kOutcomeMethods[];

#endif  // PHALANX_GODOT_OUTCOME_H_
