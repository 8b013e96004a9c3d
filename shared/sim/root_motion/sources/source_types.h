#pragma once

#include "sim/root_motion/source.h"

namespace phalanx {

extern const SourceType kConstantForce;
extern const SourceType kRadialForce;
extern const SourceType kMoveTo;
extern const SourceType kMoveToDynamic;
extern const SourceType kJumpSource;
extern const SourceType kParabola;
extern const SourceType kPath;
extern const SourceType kAnimationPlain;
extern const SourceType kAnimationAdjusted;
extern const SourceType kAnimationWarped;

}  // namespace phalanx
