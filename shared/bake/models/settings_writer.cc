#include "bake/models/settings_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bake/models/model_settings.h"
#include "io/spelling.h"
#include "state/field.h"

namespace phalanx {
namespace {

constexpr double kLongestGuessed = 240;

std::string ClipToToml(const GuessedClip& clip, const std::string& file) {
  std::string text = fmt::format("\n[clips.{}]  # {:.3f} s", TomlKey(clip.name), clip.seconds);
  if (clip.travel >= 0.005) text += fmt::format(", travels {:.2f} m", clip.travel);
  if (!file.empty()) text += "\nfile = " + TomlString(file);
  if (!file.empty() || clip.from != clip.name) text += "\nfrom = " + TomlString(clip.from);
  if (!clip.joint_map.empty()) text += "\njoint_map = " + TomlString(clip.joint_map);
  text += fmt::format("\ncategory = \"{}\"\n", NameOf(clip.guess.category));
  if (clip.use) text += "use = true\n";
  text += fmt::format("loop = {}\n", clip.guess.loop);
  if (clip.cycle) {
    text += fmt::format(
        "start = {:.4f}  # Its best cycle, whose ends are {:.0f} cm apart.\nend = {:.4f}\n"
        "close_seam = true\n",
        clip.cycle->start, clip.cycle->seam * 100, clip.cycle->end);
  } else if (clip.seconds > kLongestGuessed) {
    text += fmt::format("end = {}  # The limit.\n", kLongestGuessed);
  }
  if (clip.root_mode != RootMode::kTurn || clip.travel >= 0.005)
    text += fmt::format("root_motion = \"{}\"\n", NameOf(clip.root_mode));
  std::string notifies;
  for (const auto& [kind, at] : clip.notifies) {
    notifies += fmt::format(R"({}{{ kind = "{}", at = {:.3f} }})", notifies.empty() ? "" : ", ",
                            NameOf(kind), std::floor(at * 1000) / 1000);
  }
  return notifies.empty() ? text : fmt::format("{}notifies = [{}]\n", text, notifies);
}

// A capture is seldom cut to a loop, whatever its name says. Returns the part of it that is kept.
Take CutToCycle(const Take& take, GuessedClip& clip) {
  if (!clip.guess.loop || !take.model().is_capture || WarningOfSeam(take, clip.name).empty())
    return take;
  clip.cycle = FindCycle(take);
  clip.guess.loop = clip.cycle.has_value();
  if (!clip.cycle) return take;
  return take.With({.start = clip.cycle->start,
                    .end = clip.cycle->end,
                    .root_mode = clip.root_mode,
                    .close_seam = true});
}

}  // namespace

// TOML's basic strings accept JSON's escapes.
std::string TomlString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string TomlKey(const std::string& text) {
  const auto is_bare = [](uint8_t c) {
    return (c < 0x80 && std::isalnum(c) != 0) || c == '_' || c == '-';
  };
  return std::ranges::all_of(text, is_bare) ? text : TomlString(text);
}

GuessedSettings::GuessedSettings(const std::shared_ptr<const Model>& source, double scale_or_zero,
                                 const std::string& only_clip)
    : z_up(GuessZUp(*source)),
      model(z_up ? std::make_shared<const Model>(FromZUp(*source)) : source),
      rig{.scale = scale_or_zero > 0 ? scale_or_zero : GuessScale(*model),
          .root = GuessRoot(*model)} {
  for (const ModelMesh& mesh : model->meshes) {
    const std::string& name = model->nodes[mesh.node].name;
    if (std::ranges::count(mesh_names, name) == 0) mesh_names.push_back(name);
  }
  const auto shared_rig = std::make_shared<const Rig>(model, rig);
  for (const ModelClip& own : model->clips) {
    const std::shared_ptr<const ModelClip> clip(model, &own);
    const RootMode mode = GuessRootMode(shared_rig, clip);
    const Take take(shared_rig, clip,
                    {.end = std::min(own.seconds, kLongestGuessed), .root_mode = mode});
    const std::string& name = model->clips.size() == 1 && !only_clip.empty() ? only_clip : own.name;
    GuessedClip& guessed = clips.emplace_back(GuessedClip{
        .name = name, .guess = GuessFromName(name), .root_mode = mode, .from = own.name});
    const Take kept = CutToCycle(take, guessed);
    guessed.seconds = std::max(own.seconds, take.seconds());
    guessed.travel = glm::length(take.MotionAt(take.seconds()).position);
    guessed.notifies = GuessNotifies(kept, guessed.guess.category);
  }
  for (uint32_t category = 0; category + 1 < kCategories; ++category) {
    GuessedClip* best = nullptr;
    for (GuessedClip& clip : clips) {
      if (clip.guess.category != static_cast<Category>(category)) continue;
      if (best == nullptr || clip.guess.merit > best->guess.merit) best = &clip;
    }
    if (best != nullptr) best->use = true;
  }
  // If no clip's name suggests a category, the model must still get an animation set.
  if (!clips.empty() && std::ranges::none_of(clips, &GuessedClip::use)) {
    clips[0].guess = {Category::kIdle, true};
    clips[0].use = true;
  }
}

std::string GuessedSettings::ToToml(const std::string& file,
                                    const std::vector<std::string>& meshes) const {
  std::string text = fmt::format(
      "# These settings began as guesses: correct them. The clips with `use = true` make the\n"
      "# animation set that has this file's name.\n\n"
      "format = {}\nfile = {}\nscale = {}  # Metres in one of the file's units.\nroot = {}\n",
      kModelSettingsFormat, TomlString(file), rig.scale, TomlString(model->nodes[rig.root].name));
  if (model->is_capture) {
    text +=
        fmt::format("up = \"{}\"  # The axis that is up in the file: y or z.\n", z_up ? 'z' : 'y');
  } else {
    text +=
        "# team_colour = []  # The meshes or materials that take the team's colour.\nmeshes = [\n";
    for (const std::string& name : mesh_names) {
      const bool kept = meshes.empty() || std::ranges::count(meshes, FoldName(name), FoldName) > 0;
      text += fmt::format("  {}{},\n", kept ? "" : "# ", TomlString(name));
    }
    text += "]\n";
  }
  return text + ClipsToToml("");
}

std::string GuessedSettings::ClipsToToml(const std::string& file) const {
  std::string text;
  for (const GuessedClip& clip : clips) text += ClipToToml(clip, file);
  return text;
}

}  // namespace phalanx
