// PhalanxHost: a phalanx_host, which is null until it is opened.

#ifndef PHALANX_GODOT_HOST_H_
#define PHALANX_GODOT_HOST_H_

#include "binding.h"

extern const Class kHostClass;

#endif  // PHALANX_GODOT_HOST_H_
