#include "tests/golden/checks/spy_registry.h"

#include <array>
#include <utility>
#include <vector>

namespace phalanx {
namespace {

// A declaration holds a plain function pointer, so each needs a function of its own to stand in.
template <class Function>
struct StandIns;

template <class Result, class... Arguments>
struct StandIns<Result (*)(Arguments...)> {
  using Function = Result (*)(Arguments...);
  static constexpr size_t kMost = 192;

  static inline std::array<Function, kMost> originals{};
  static inline std::array<bool, kMost> called{};

  template <size_t Index>
  static Result Call(Arguments... arguments) {
    called[Index] = true;
    return originals[Index](arguments...);
  }

  static Function For(size_t index, Function original) {
    constexpr auto kCalls = []<size_t... Index>(std::index_sequence<Index...>) {
      return std::array<Function, kMost>{&Call<Index>...};
    }(std::make_index_sequence<kMost>());
    originals.at(index) = original;
    called.at(index) = false;
    return kCalls.at(index);
  }
};

// A registry has no call that replaces a declaration, so its own list is changed in place.
template <class Type>
void SpyOn(const std::vector<const Type*>& list, std::deque<Type>& copies,
           const Type* spared = nullptr) {
  for (const Type*& type : const_cast<std::vector<const Type*>&>(list)) {
    if (type == spared) continue;
    Type& copy = copies.emplace_back(*type);
    copy.run = StandIns<decltype(Type::run)>::For(copies.size() - 1, copy.run);
    type = &copy;
  }
}

template <class Type>
std::set<std::string> IdleAmong(const std::deque<Type>& copies, std::string_view Type::* name) {
  std::set<std::string> idle;
  for (size_t i = 0; i < copies.size(); ++i) {
    if (!StandIns<decltype(Type::run)>::called.at(i)) idle.emplace(copies[i].*name);
  }
  return idle;
}

}  // namespace

SpyRegistry::SpyRegistry(Registry original) : registry_(std::move(original)) {
  // DynamicSubTree knows a SubTree by the address of its function, so that one keeps its own. The
  // battles reach many of the other nodes only through a SubTree.
  SpyOn(registry_.node_types(), nodes_, registry_.FindNodeType("SubTree"));
  SpyOn(registry_.script_commands(), words_);
}

std::set<std::string> SpyRegistry::IdleNodes() const { return IdleAmong(nodes_, &NodeType::names); }

std::set<std::string> SpyRegistry::IdleScriptWords() const {
  return IdleAmong(words_, &ScriptCommand::name);
}

}  // namespace phalanx
