#include "claims.h"

#include <cstdio>
#include <map>
#include <mutex>

namespace drill {
namespace {

std::mutex mutex;
std::map<std::string, bool> kept;

}  // namespace

void Claim(const std::string& promise, bool holds) {
  const std::lock_guard lock(mutex);
  kept.try_emplace(promise, true).first->second &= holds;
}

void PrintClaims() {
  for (const auto& [promise, held] : kept)
    std::fprintf(stderr, "%s: %s\n", held ? "kept" : "broken", promise.c_str());
}

}  // namespace drill
