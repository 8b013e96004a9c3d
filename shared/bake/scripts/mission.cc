#include "bake/scripts/mission.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "bake/read/text.h"
#include "bake/read/toml.h"
#include "bake/scripts/script_compiler.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

constexpr std::string_view kTimelineFormat = "1";

// The path of the file that a scenario's key names, if that file exists.
std::optional<std::string> MissionFile(const SourceNode& name, const std::string& folder,
                                       Diagnostics& diagnostics) {
  std::string path = ResolvePath(folder, name.text);
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) return path;
  diagnostics.Error(name.place, name.text.empty() ? "the name of a file belongs here"
                                                  : fmt::format("there is no file {}", path));
  return std::nullopt;
}

// Finds a row by name, and creates it on first use.
template <class Row>
Text Label(const SourceNode& name, Column<Row>& table, Binder& binder, Pack& pack) {
  if (const std::optional<uint32_t> row = binder.Find(Row::kTable, name.text))
    return table[*row].label;
  binder.Name(Row::kTable, name, table.Append({pack.AddText(name.text)}).index);
  return table.back().label;
}

// Appends one timeline's clips of a game's own track to that track's table.
void BindTrack(std::span<const SourceNode> clips, uint32_t timeline, ColumnView& table,
               Binder& binder, Diagnostics& diagnostics) {
  if (clips.size() > Timeline::kMostClips) {
    return diagnostics.Error(clips[Timeline::kMostClips].place,
                             fmt::format("a track takes at most {} clips", Timeline::kMostClips));
  }
  for (const SourceNode& clip : clips) {
    const uint32_t row = table.rows();
    table.Resize(row + 1);
    binder.BindRow(clip, table, row);
    table.Find("timeline")->Write(table.row(row), 0, timeline);
  }
}

void BindTimelines(const SourceNode& scenario, const std::string& folder, Binder& binder,
                   Pack& pack, Diagnostics& diagnostics) {
  std::vector<std::optional<SourceNode>> files;
  for (const SourceNode& entry : scenario.EntriesOf("timelines")) {
    const std::optional<std::string> path = MissionFile(entry, folder, diagnostics);
    if (!path) continue;
    const std::string name = std::filesystem::path(*path).stem().string();
    binder.Name(Timeline::kTable, SourceNode::Scalar("name", name, entry.place),
                pack.timelines.all.Append({pack.AddText(name)}).index);
    files.push_back(ReadToml(*path, diagnostics));
  }
  ColumnList tables = TablesOf(pack);
  for (uint32_t row = 0; row < files.size(); ++row) {
    const std::optional<SourceNode>& file = files[row];
    if (!file) continue;
    if (const SourceNode* format = file->Find("format");
        format != nullptr && format->text != kTimelineFormat) {
      diagnostics.Error(format->place,
                        fmt::format("this program reads timelines of format {}", kTimelineFormat));
      continue;
    }
    for (const SourceNode& clip : file->EntriesOf("signal")) {
      if (const SourceNode* signal = clip.Find("signal");
          signal != nullptr && !signal->text.empty())
        Label(*signal, pack.timelines.signals, binder, pack);
    }
    for (const SourceNode& clip : file->EntriesOf("animation")) {
      if (clip.kind == SourceNode::Kind::kTable &&
          (clip.Find("category") == nullptr) == (clip.Find("clip") == nullptr))
        diagnostics.Error(clip.place, binder.rules() > 1
                                          ? "an animation takes one of 'category' and 'clip'"
                                          : "'category' is missing");
    }
    std::vector<std::string> others = {"format"};
    for (const GameTable& own : pack.game_tables) {
      if (own.role() != GameTable::Role::kTrack) continue;
      BindTrack(file->EntriesOf(others.emplace_back(own.track())), row, *tables.Find(own.name()),
                binder, diagnostics);
    }
    binder.BindRow(*file, *tables.Find(Timeline::kTable), row, others);
  }
}

void CheckSubtitles(const Languages& languages, const Binder& binder, const Pack& pack,
                    const Place& otherwise, Diagnostics& diagnostics) {
  for (uint32_t row = 0; row < pack.timelines.subtitle.rows(); ++row) {
    const std::string key(pack.Read(pack.timelines.subtitle[row].key));
    if (const Failure cause = key.empty() ? std::nullopt : CheckPhrase(languages, key, 0)) {
      diagnostics.Error(
          binder.PlaceOf(std::string(Subtitle::kTable), row, "key").value_or(otherwise), *cause);
    }
  }
}

void ScalePlaces(Fixed scale, Pack& pack) {
  const auto stretch = [scale](auto&... lengths) {
    ((lengths = Fixed::FromRaw(std::clamp<int64_t>(int64_t{lengths.raw} * scale.raw / Fixed::kOne,
                                                   -kMaxMapSize.raw / 8, kMaxMapSize.raw))),
     ...);
  };
  for (ScriptArea& area : pack.areas) {
    stretch(area.at.x, area.at.y, area.radius);
    area.radius = Clamp(area.radius, 0.1_fx, 1000_fx);
  }
  for (CameraKey& key : pack.timelines.camera)
    stretch(key.from.x, key.from.y, key.from.z, key.look.x, key.look.y, key.look.z);
  for (ActorMovement& clip : pack.timelines.movement) stretch(clip.to.x, clip.to.y);
  for (EffectClip& clip : pack.timelines.effect) stretch(clip.position.x, clip.position.y);
  for (TimelineActor& actor : pack.timelines.actor) {
    stretch(actor.position.x, actor.position.y, actor.walk.x, actor.walk.y);
    actor.walk = ClampLength(actor.walk, 999_fx);
  }
}

}  // namespace

void BakeMission(const SourceNode& scenario, const std::string& folder, Fixed scale,
                 std::span<const std::string> content, const Registry& registry, Binder& binder,
                 Pack& pack, Diagnostics& diagnostics) {
  const SourceNode* script = scenario.Find("script");
  if (script == nullptr || script->text == "none") {
    if (const SourceNode* timelines = scenario.Find("timelines");
        timelines != nullptr && script == nullptr)
      diagnostics.Error(timelines->place, "timelines need a script to play them");
    if (scale != 1_fx) ScalePlaces(scale, pack);
    return;
  }
  const std::optional<std::string> path = MissionFile(*script, folder, diagnostics);
  const std::optional<std::string> text = path ? ReadText(*path, diagnostics) : std::nullopt;
  if (!path || !text) return;
  ScriptSource source{Place(*path), std::filesystem::path(*path).parent_path().string(),
                      SplitScript(*text)};

  const auto group = [&](const std::string& name) {
    return Label(SourceNode::Scalar("group", name, source.file), pack.script.groups, binder, pack);
  };
  for (Army& army : pack.armies) {
    if (army.group.count > 0) army.group = group(std::string(pack.Read(army.group)));
  }
  for (const std::string& name : GroupsOf(source)) group(name);
  BindTimelines(scenario, folder, binder, pack, diagnostics);
  if (scale != 1_fx) ScalePlaces(scale, pack);

  const Languages languages = ReadLanguages(content, diagnostics);
  CheckSubtitles(languages, binder, pack, source.file, diagnostics);
  ScriptSymbols names(pack, registry, languages);
  // The path as written, so that the pack does not depend on where it is baked.
  pack.script.file.push_back({.path = names.AddText(script->text), .scale = scale});
  CompileScript(source, names, diagnostics);
}

}  // namespace phalanx
