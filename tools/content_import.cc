#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "bake/models/import.h"
#include "bake/models/joint_map_writer.h"
#include "bake/models/model_settings.h"
#include "bake/models/move_clip.h"
#include "bake/models/settings_writer.h"
#include "bake/read/folder.h"
#include "bake/read/text.h"
#include "bake/read/toml.h"
#include "io/spelling.h"
#include "program/installation.h"
#include "program/log.h"
#include "tools/options.h"
#include "tools/tool.h"
#include "tools/write_files.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

struct ImportOptions {
  std::vector<std::string> models;
  std::string output;
  std::string name;
  std::string meshes;
  double scale = 0;
  bool append = false;
  bool json = false;
  bool force = false;
};

absl::StatusOr<std::vector<std::string>> ChosenMeshes(const ImportOptions& options,
                                                      const GuessedSettings& settings) {
  std::vector<std::string> meshes;
  if (options.meshes.empty()) return meshes;
  for (const std::string_view part : Split(options.meshes, ',')) {
    const std::string& name = meshes.emplace_back(Trim(part));
    if (std::ranges::count(settings.mesh_names, FoldName(name), FoldName) == 0)
      return BadInput("--meshes: the model has no mesh " + Quote(name) +
                      Suggest(name, settings.mesh_names));
  }
  return meshes;
}

// The size of the meshes that are kept, in metres ahead, to the left and up.
glm::dvec3 SizeOfImport(const GuessedSettings& settings, const std::vector<std::string>& kept) {
  const Model& model = *settings.model;
  std::vector<int> meshes;
  for (int i = 0; i < std::ssize(model.meshes); ++i) {
    const std::string name = FoldName(model.nodes[model.meshes[i].node].name);
    if (kept.empty() || std::ranges::count(kept, name, FoldName) > 0) meshes.push_back(i);
  }
  return SizeOfMeshes(model, meshes, glm::dmat4(1)) * settings.rig.scale;
}

// What an import has to write and to report, gathered file by file.
struct ImportPlan {
  std::string name;
  std::string path;  // Of the settings file,
  std::string text;  // and its contents.
  std::vector<Asset> files;
  std::optional<GuessedSettings> first;
  glm::dvec3 size{0};
  std::vector<GuessedClip> clips;
  std::shared_ptr<const Rig> character;  // That further files give their clips to.
  std::vector<GuessedJointMap> joint_maps;
};

void ReportImport(const ImportPlan& plan, const ImportOptions& options) {
  const GuessedSettings& settings = *plan.first;
  std::vector<Json> clips;
  for (const GuessedClip& clip : plan.clips) {
    const std::string_view category = NameOf(clip.guess.category);
    clips.push_back(Json{{"name", clip.name},
                         {"seconds", Rounded(clip.seconds, 4)},
                         {"root_motion", Rounded(clip.travel, 4)},
                         {"category", category},
                         {"loop", clip.guess.loop}});
    if (clip.cycle)
      clips.back()["cycle"] = {Rounded(clip.cycle->start, 4), Rounded(clip.cycle->end, 4)};
    if (!clip.joint_map.empty()) clips.back()["joint_map"] = clip.joint_map;
    if (options.json) continue;
    fmt::print("{:<36} {:7.3f} s {:6.2f} m  {}{}{}{}\n", clip.name, clip.seconds, clip.travel,
               category, clip.use ? ", used" : "", clip.cycle ? ", cut to a cycle" : "",
               clip.joint_map.empty() ? "" : ", retargeted");
  }
  const int joints = settings.model->CountJoints();
  const std::string_view up = settings.z_up ? "z" : "y";
  if (options.json) {
    PrintJson(
        {{"name", plan.name},
         {"settings", plan.path},
         {"joints", joints},
         {"scale", settings.rig.scale},
         {"root", settings.model->nodes[settings.rig.root].name},
         {"meshes", settings.mesh_names},
         {"clips", clips},
         {"up", up},
         {"size", {Rounded(plan.size.x, 2), Rounded(plan.size.y, 2), Rounded(plan.size.z, 2)}}});
  } else if (options.append) {
    fmt::print("Added {} clips to {}. To play one, give it `use = true` there.\n", clips.size(),
               plan.path);
  } else {
    fmt::print(
        "{} joints, {} clips, scale {}, {} up. Check the guesses in {}.\n"
        "It is {:.2f} m long, {:.2f} m wide and {:.2f} m tall.\n"
        "To use it, give a unit `animations` = {} in units.csv.\n",
        joints, clips.size(), settings.rig.scale, up, plan.path, plan.size.x, plan.size.y,
        plan.size.z, plan.name);
  }
}

absl::StatusOr<std::string> NameOfImport(const ImportOptions& options) {
  std::string name =
      options.name.empty() ? fs::path(options.models[0]).stem().string() : options.name;
  for (char& c : name) {
    if (options.name.empty() && c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if (options.name.empty() && (c == ' ' || c == '.')) c = '_';
  }
  if (!IsPlainPath(name) || name.find('/') != std::string::npos)
    return BadInput(Quote(name) + " cannot be a model's name; choose one with --name");
  return name;
}

void WarnOfStandardName(const std::string& name) {
  const absl::StatusOr<std::string> standard = FindStandardContent();
  if (!standard.ok()) return;
  Diagnostics ignored;
  for (const fs::path& file : ListPart(*standard, "models", ignored)) {
    if (FoldName(file.stem().string()) != FoldName(name)) continue;
    Log(LogLevel::kWarning,
        "the model {} replaces the standard one of that name; to keep both, choose another with "
        "--name",
        Quote(name));
  }
}

// The names under [clips] or [joint_maps] in the settings so far, folded.
std::set<std::string> NamesInSettings(const ImportPlan& plan, std::string_view key) {
  Diagnostics reported_later;
  const SourceNode settings = ParseToml(plan.text, Place(), reported_later).value_or(SourceNode());
  std::set<std::string> names;
  if (const SourceNode* table = settings.Find(key)) {
    for (const SourceNode& entry : table->items) names.insert(FoldName(entry.key));
  }
  return names;
}

// Exporters such as Mixamo's give every file's only clip one name, which tells nothing of it.
bool NeedsFileName(const Model& model, const std::set<std::string>& taken) {
  if (model.clips.size() != 1) return false;
  const std::string name = FoldName(model.clips[0].name);
  return name.find("mixamo.com") != std::string::npos || name == "take001" || taken.contains(name);
}

// Puts the file's name before those of its clips that are taken, unless it has been imported
// before.
absl::Status RenameTakenClips(const fs::path& source, bool is_new,
                              const std::set<std::string>& taken, std::vector<GuessedClip>& clips) {
  for (GuessedClip& clip : clips) {
    if (!taken.contains(FoldName(clip.name))) continue;
    if (is_new && clips.size() > 1) clip.name = source.stem().string() + "_" + clip.name;
    if (taken.contains(FoldName(clip.name)))
      return BadInput(fmt::format("{}: the character has a clip {} already", source.string(),
                                  Quote(clip.name)));
  }
  return absl::OkStatus();
}

bool IsHumanoid(const Model& model) { return FaultOfHumanoid(model, GuessHumanoid(model)).empty(); }

bool HasOtherSkeleton(const Model& model, const ImportPlan& plan) {
  if (!plan.character || plan.character->model->is_capture) return false;
  // A BVH file's joints have no rotation at rest, and a model's do, so equal names are not enough.
  if (model.is_capture && IsHumanoid(model) && IsHumanoid(*plan.character->model)) return true;
  std::string missing;
  return std::ranges::any_of(model.clips, [&](const ModelClip& clip) {
    return !MoveClip(clip, model, *plan.character->model, missing);
  });
}

// "actor", or else "actor_2" and so on.
std::string UnusedJointMapName(const ImportPlan& plan) {
  std::set<std::string> taken = NamesInSettings(plan, "joint_maps");
  for (const GuessedJointMap& map : plan.joint_maps) taken.insert(FoldName(map.name()));
  std::string name = "actor";
  for (int number = 2; taken.contains(FoldName(name)); ++number)
    name = fmt::format("actor_{}", number);
  return name;
}

// Gives a file's clips the joint map of its skeleton, which is guessed if there is none yet.
void MapJoints(GuessedSettings& actor, const std::string& file, ImportPlan& plan) {
  auto map = std::ranges::find_if(
      plan.joint_maps, [&](const GuessedJointMap& known) { return known.Fits(*actor.model); });
  if (map == plan.joint_maps.end()) {
    map = plan.joint_maps.emplace(map, UnusedJointMapName(plan), plan.character, actor, file);
  } else {
    map->Consider(actor, file);
  }
  for (GuessedClip& clip : actor.clips) {
    clip.joint_map = map->name();
    clip.travel *= map->StrideRatio(actor);
  }
}

// The first file is the model, unless the import appends. Any other gives only its clips.
absl::Status AddToImport(const fs::path& source, const ImportOptions& options, ImportPlan& plan) {
  PHALANX_ASSIGN_OR_RETURN(ImportedModel imported, ImportModel(source));
  const auto model = std::make_shared<const Model>(std::move(imported.model));
  for (int image = 0; image < std::ssize(model->images); ++image) {
    if (model->images[image].encoded.empty() &&
        std::ranges::count(model->meshes, image, &ModelMesh::image) > 0) {
      Log(LogLevel::kWarning, "{}: its image {} is missing, or is outside its folder",
          source.string(), Quote(model->images[image].name));
    }
  }
  const bool retargets = HasOtherSkeleton(*model, plan);
  if (!retargets && model->is_capture && plan.character && !plan.character->model->is_capture) {
    Log(LogLevel::kWarning,
        "{}: is not a humanoid's, so it goes onto the model by its joints' names; that needs the "
        "model's unit and axes, and joints with no rotation at rest",
        source.string());
  }
  const double own_scale = plan.character ? glm::length(plan.character->base[0]) : options.scale;
  const std::set<std::string> taken = NamesInSettings(plan, "clips");
  GuessedSettings settings(model, retargets ? 0 : own_scale,
                           NeedsFileName(*model, taken) ? source.stem().string() : "");
  const std::string copy = (fs::path(plan.name) / source.filename()).string();
  const bool is_new = plan.text.find(TomlString(copy)) == std::string::npos;
  PHALANX_RETURN_IF_ERROR(RenameTakenClips(source, is_new, taken, settings.clips));

  imported.external_files.insert(imported.external_files.begin(), source.filename().string());
  for (const std::string& file : imported.external_files) {
    PHALANX_ASSIGN_OR_RETURN(auto bytes, ReadFile(source.parent_path() / file, kMaxModelBytes));
    const std::string name = (fs::path(plan.name) / file).string();
    const auto same = std::ranges::find(plan.files, name, &Asset::name);
    if (same == plan.files.end()) {
      plan.files.push_back({name, std::move(bytes)});
    } else if (same->bytes != bytes) {
      return BadInput(fmt::format("two different files are named {}", Quote(file)));
    }
  }

  if (retargets) MapJoints(settings, copy, plan);
  PHALANX_ASSIGN_OR_RETURN(
      const auto meshes, plan.first ? std::vector<std::string>() : ChosenMeshes(options, settings));
  for (GuessedClip& clip : settings.clips) {
    const auto has_category = [&](const GuessedClip& other) {
      return other.use && other.guess.category == clip.guess.category;
    };
    clip.use = clip.use && !options.append && std::ranges::none_of(plan.clips, has_category);
  }
  plan.text +=
      options.append || plan.first ? settings.ClipsToToml(copy) : settings.ToToml(copy, meshes);
  plan.clips.insert(plan.clips.end(), settings.clips.begin(), settings.clips.end());
  if (plan.first) return absl::OkStatus();
  plan.size = SizeOfImport(settings, meshes);
  if (!options.append) plan.character = std::make_shared<const Rig>(settings.model, settings.rig);
  plan.first = std::move(settings);
  return absl::OkStatus();
}

absl::Status Import(const ImportOptions& options) {
  if (options.output.empty()) return BadInput("content import needs -o DIR, a mod's folder");
  ImportPlan plan;
  PHALANX_ASSIGN_OR_RETURN(plan.name, NameOfImport(options));
  const fs::path models = fs::path(options.output) / "models";
  plan.path = models / (plan.name + ".toml");
  Diagnostics diagnostics;
  if (options.append) {
    plan.text = ReadText(plan.path, diagnostics).value_or("");
    Diagnostics faults;
    if (const auto character = ReadCharacter(plan.path, options.output, nullptr, faults)) {
      plan.character = character->rig;
    } else if (diagnostics.ok()) {
      Log(LogLevel::kWarning,
          "the new clips are not retargeted, as the character cannot be read: {}",
          faults.errors().front());
    }
  }
  for (const std::string& source : options.models)
    PHALANX_RETURN_IF_ERROR(AddToImport(source, options, plan));
  for (const GuessedJointMap& map : plan.joint_maps) {
    plan.text += map.ToToml();
    if (const std::string fault = map.Fault(); !fault.empty()) {
      Log(LogLevel::kWarning, "{}: finish [joint_maps.{}] by hand, as by the joints' names {}",
          plan.path, map.name(), fault);
    }
  }
  if (diagnostics.ok() && (options.append || options.models.size() > 1))
    ParseToml(plan.text, Place(plan.path + " with the new clips"), diagnostics);
  PHALANX_RETURN_IF_ERROR(diagnostics.ToStatus());

  if (!options.append)
    plan.files.push_back({plan.name + ".toml", {plan.text.begin(), plan.text.end()}});
  PHALANX_RETURN_IF_ERROR(WriteFiles(std::move(plan.files), models, options.force));
  if (options.append)
    PHALANX_RETURN_IF_ERROR(WriteFile(plan.path, AsBytes(plan.text), IfExists::kReplace));
  if (options.name.empty() && !options.append) WarnOfStandardName(plan.name);
  ReportImport(plan, options);
  return absl::OkStatus();
}

}  // namespace

void AddImport(Subcommand& parent) {
  const auto options = std::make_shared<ImportOptions>();
  Subcommand in =
      parent.Add("import", "Copy a glTF or BVH model into a mod, and guess its settings");
  in.Texts(RequiredArgument("MODEL"), options->models,
           "A .gltf, .glb or .bvh file; further ones give their clips, retargeted if need be");
  in.Text({"-o,--output", "DIR"}, options->output, "The mod's folder");
  in.Text({"--name", "NAME"}, options->name,
          "The model's name; by default the file's, in lower case");
  in.Text({"--meshes", "A,B"}, options->meshes, "The meshes to keep; by default all");
  in.Number({"--scale", "METRES"}, options->scale, 1e-6, 1e6, "Metres in one of the file's units");
  in.Flag("--append", options->append, "Add only its clips, to the model that --name names");
  AddJsonFlag(in, options->json);
  AddForceFlag(in, options->force);
  in.Examples({"phalanx content import Knight.glb -o my-mod",
               "phalanx content import Run.bvh -o my-mod --name actor --append",
               "phalanx content import Knight.glb Stand.bvh Walk.bvh -o my-mod"});
  in.Does([options] { return Import(*options); });
}

}  // namespace phalanx
