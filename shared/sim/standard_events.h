#pragma once

namespace phalanx {

class Registry;

// Lets clients listen for deaths and for the notifies of clips.
void PublishStandardEvents(Registry& registry);

}  // namespace phalanx
