#include "bake/roots/filters.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "assets/art.h"
#include "bake/bind/binder.h"
#include "bake/read/text.h"
#include "bake/read/toml.h"
#include "io/file.h"
#include "io/spelling.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxCopiedBytes = uint64_t{512} << 20;

enum class RootAction : uint8_t { kBake, kCopy, kSkip };
constexpr std::string_view NamesOf(RootAction /*unused*/) { return "bake copy skip"; }

struct FilterFileKeys {
  int32_t format = 1;

  void Describe(auto& f) const { f("format", format).Range(1, 1); }
};

struct RootKeys {
  RootAction action = RootAction::kBake;

  void Describe(auto& f) const { f("action", action, "bake, copy or skip").Required(); }
};

bool Matches(const std::string& pattern, const std::string& path) {
  const bool crosses_folders = pattern.find("**") != std::string::npos;
  return fnmatch(pattern.c_str(), path.c_str(), crosses_folders ? 0 : FNM_PATHNAME) == 0;
}

class Filters {
 public:
  Filters(const std::string& folder, Diagnostics& diagnostics)
      : folder_(folder), diagnostics_(diagnostics) {
    std::error_code error;
    const std::string path = folder + "/packs.toml";
    const bool has_file = fs::exists(path, error);
    ListFiles(has_file ? "" : "scenarios");
    for (const std::string& file : files_) {
      if (Matches("scenarios/*.toml", file)) actions_[file] = RootAction::kBake;
    }
    if (!has_file || !StaysInside("packs.toml", Place(path))) return;
    settings_ = ReadToml(path, diagnostics).value_or(SourceNode{.kind = SourceNode::Kind::kTable});
    binder_.Bind<FilterFileKeys>(settings_, {"root", "needs"});
    for (const SourceNode& root : settings_.EntriesOf("root")) Apply(root);
  }

  std::vector<std::string> Roots(RootAction wanted) const {
    std::vector<std::string> roots;
    for (const auto& [file, action] : actions_) {
      if (action == wanted) roots.push_back(file);
    }
    return roots;
  }

  std::vector<size_t> AddCopies(AssetGraph& graph) {
    std::map<std::string, size_t> added;
    const std::map<std::string, size_t> root_of = AddRoots(graph, added);
    std::vector<size_t> roots;
    std::map<size_t, size_t> holders;  // The root of each file that a filter copies.
    for (const auto& [file, root] : root_of) {
      if (std::ranges::count(roots, root) == 0) roots.push_back(root);
      holders[added[file]] = root;
    }
    const auto holder = [&](size_t asset) {
      return holders.contains(asset) ? holders[asset] : asset;
    };
    const auto add = [&](const std::string& name, const Place& place) -> std::optional<size_t> {
      const std::string file = ResolvePath("", name);
      if (!StaysInside(file, place)) return std::nullopt;
      if (!std::ranges::binary_search(files_, file)) {
        diagnostics_.Error(place, "there is no file " + Quote(file) + Suggest(file, files_));
        return std::nullopt;
      }
      if (!added.contains(file))
        added[file] = graph.Add(Read(file), PackKind::kFile, AssetGraph::Role::kNeeded);
      return added[file];
    };
    const SourceNode* needs = settings_.Find("needs");
    if (needs == nullptr) return roots;
    if (needs->kind != SourceNode::Kind::kTable)
      diagnostics_.Error(needs->place, R"(needs is a table, as in [needs] "a.json" = ["b.png"])");
    for (const SourceNode& entry : needs->items) {
      const std::optional<size_t> user = add(entry.key, entry.place);
      for (const SourceNode& name : needs->EntriesOf(entry.key)) {
        const std::optional<size_t> needed = add(name.text, name.place);
        if (!user || !needed) continue;
        // From outside, a file of a named pack is needed with the whole pack, and so stays in it.
        graph.Need(*user, holder(*user) == holder(*needed) ? *needed : holder(*needed));
      }
    }
    return roots;
  }

 private:
  // Hidden files are left out.
  void ListFiles(const std::string& under) {
    std::error_code error;
    std::error_code ignored;
    const fs::path top = (fs::path(folder_) / "").lexically_normal();
    for (fs::recursive_directory_iterator entry(top / under, error), end; entry != end;
         entry.increment(error)) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file(ignored)) {
        files_.push_back(entry->path().lexically_relative(top).generic_string());
      }
    }
    std::ranges::sort(files_);
  }

  bool StaysInside(const std::string& file, const Place& place) {
    if (IsPlainPath(file) && IsInside(folder_ + "/" + file, folder_)) return true;
    diagnostics_.Error(place,
                       fmt::format("the path {} leaves its content folder, or is not a plain "
                                   "path such as 'ui/menu.json'",
                                   Quote(file)));
    return false;
  }

  std::string PackNamedBy(const SourceNode& root, RootAction action) {
    const SourceNode* pack = root.Find("pack");
    if (pack == nullptr) return "";
    if (action != RootAction::kCopy)
      diagnostics_.Error(pack->place, R"(only files with action = "copy" can share a pack)");
    if (!IsPlainPath(pack->text))
      diagnostics_.Error(pack->place, R"(pack takes a plain name, such as "shaders")");
    return pack->text;
  }

  // A named pack is a root that needs its files. Its own asset lists them with their hashes, so
  // that two folders' packs of one name stay apart. Gives each file the root that holds it.
  std::map<std::string, size_t> AddRoots(AssetGraph& graph, std::map<std::string, size_t>& added) {
    using enum AssetGraph::Role;
    std::map<std::string, size_t> root_of;
    std::map<std::string, std::vector<std::string>> members;
    std::map<std::string, std::string> listings;
    for (const std::string& file : Roots(RootAction::kCopy)) {
      Asset asset = Read(file);
      const std::string& pack = pack_of_[file];
      if (!pack.empty()) {
        members[pack].push_back(file);
        listings[pack] += fmt::format("{:016x} {}\n", HashBytes(asset.bytes), file);
      }
      root_of[file] = added[file] =
          graph.Add(std::move(asset), PackKind::kFile, pack.empty() ? kRoot : kNeeded);
    }
    for (const auto& [pack, listing] : listings) {
      const size_t root =
          graph.Add({"packs/" + pack, {listing.begin(), listing.end()}}, PackKind::kFile, kRoot);
      for (const std::string& file : members[pack]) graph.Need(root_of[file] = root, added[file]);
    }
    return root_of;
  }

  void Apply(const SourceNode& root) {
    const size_t errors = diagnostics_.count();
    const RootAction action = binder_.Bind<RootKeys>(root, {"files", "pack"}).action;
    const std::string pack = PackNamedBy(root, action);
    if (diagnostics_.count() != errors) return;
    if (root.Find("files") == nullptr)
      diagnostics_.Error(root.place, "'files' is missing: a pattern such as \"music/*.ogg\"");
    for (const SourceNode& pattern : root.EntriesOf("files")) {
      const std::string text = ResolvePath("", pattern.text);
      if (!StaysInside(text, pattern.place)) continue;
      int matched = 0;
      for (const std::string& file : files_) {
        if (!Matches(text, file)) continue;
        ++matched;
        if (action == RootAction::kBake && !file.ends_with(".toml"))
          diagnostics_.Error(pattern.place,
                             Quote(file) + " is not a scenario, so it can only be copied");
        if (action != RootAction::kSkip && !StaysInside(file, pattern.place)) continue;
        actions_[file] = action;
        pack_of_[file] = pack;
      }
      if (matched == 0 && action != RootAction::kSkip)
        diagnostics_.Error(pattern.place, "no file matches " + Quote(text) + Suggest(text, files_));
    }
  }

  Asset Read(const std::string& file) {
    auto bytes = ReadFile(folder_ + "/" + file, kMaxCopiedBytes);
    diagnostics_.Add(bytes.status());
    return {std::string(kFileAssets) + file, std::move(bytes).value_or(std::vector<uint8_t>())};
  }

  const std::string& folder_;
  Diagnostics& diagnostics_;
  ColumnList no_tables_;
  Binder binder_{no_tables_, diagnostics_};
  SourceNode settings_;
  std::vector<std::string> files_;  // Relative to the folder, in order.
  std::map<std::string, RootAction> actions_;
  std::map<std::string, std::string> pack_of_;  // Empty for a file that is a root by itself.
};

}  // namespace

std::vector<std::string> ScenariosToBake(const std::string& folder, Diagnostics& diagnostics) {
  std::vector<std::string> paths = Filters(folder, diagnostics).Roots(RootAction::kBake);
  for (std::string& path : paths) path = (fs::path(folder) / path).string();
  return paths;
}

std::vector<size_t> AddCopiedFiles(const std::string& folder, AssetGraph& graph,
                                   Diagnostics& diagnostics) {
  return Filters(folder, diagnostics).AddCopies(graph);
}

}  // namespace phalanx
