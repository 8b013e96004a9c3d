#pragma once

#include <string>

namespace drill {

// Notes whether a promise of the manual held on one occasion. Any thread may call it.
void Claim(const std::string& promise, bool holds);

// Prints "kept: PROMISE" for each that always held, and "broken: PROMISE" for the others.
void PrintClaims();

}  // namespace drill
