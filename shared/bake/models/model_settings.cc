#include "bake/models/model_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "bake/bind/binder.h"
#include "bake/bind/field_value.h"
#include "bake/models/clip_row.h"
#include "bake/models/guess.h"
#include "bake/models/import.h"
#include "bake/models/joint_map.h"
#include "bake/models/loops.h"
#include "bake/models/move_clip.h"
#include "bake/models/standard/characters.h"
#include "bake/read/as_double.h"
#include "bake/read/text.h"
#include "bake/read/toml.h"
#include "io/file.h"
#include "io/spelling.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

constexpr std::string_view kStandardPrefix = "standard:";

struct ModelKeys {
  int32_t format = kModelSettingsFormat;
  Fixed turn;
  UpAxis up = UpAxis::kY;

  void Describe(auto& f) const {
    f("format", format).Range(1, kModelSettingsFormat);
    f("turn", turn).Range(-360_fx, 360_fx);
    f("up", up);
  }
};

struct ClipKeys {
  Category category = Category::kOther;
  bool use = false;
  bool loop = false;
  bool mirror = false;
  bool close_seam = false;
  RootMode root_motion = RootMode::kTurn;
  Fixed start;
  Fixed end;
  Fixed speed = 1_fx;

  void Describe(auto& f) const {
    f("category", category);
    f("use", use);
    f("loop", loop);
    f("mirror", mirror);
    f("close_seam", close_seam);
    f("root_motion", root_motion);
    f("start", start).Range(0_fx, 30000_fx);
    f("end", end).Range(0_fx, 30000_fx);
    f("speed", speed).Range(0.01_fx, 100_fx);
  }
};

// The notifies that fall within a range of another clip, at their new times.
SourceNode ShiftNotifies(const SourceNode& notifies, double start, double end, double speed) {
  SourceNode shifted{.kind = SourceNode::Kind::kList, .key = notifies.key, .place = notifies.place};
  for (SourceNode notify : ElementsOf(notifies)) {
    if (notify.kind == SourceNode::Kind::kScalar) {
      const SourceNode whole = notify;
      for (const std::string_view part : Split(whole.text, ':'))
        notify.items.push_back(SourceNode::Scalar("", std::string(part), whole.place));
      notify.kind = SourceNode::Kind::kList;
    }
    SourceNode* at = notify.kind == SourceNode::Kind::kTable ? notify.Find("at") : nullptr;
    if (notify.kind == SourceNode::Kind::kList && notify.items.size() == 2) at = &notify.items[1];
    const absl::StatusOr<Decimal> time = Decimal::Parse(at != nullptr ? at->text : "");
    if (at == nullptr || !time.ok()) continue;  // The other clip reports it.
    const double seconds = static_cast<double>(time->Scaled(1'000'000).value_or(0)) / 1e6;
    if (seconds < start || seconds > end) continue;
    at->text = fmt::format("{:.5f}", (seconds - start) / speed);
    shifted.items.push_back(std::move(notify));
  }
  return shifted;
}

class SettingsReader {
 public:
  SettingsReader(const std::string& path, std::string folder, Diagnostics& diagnostics)
      : path_(path), folder_(std::move(folder)), diagnostics_(diagnostics) {}

  std::optional<Character> Read(const Character* earlier) {
    const size_t errors = diagnostics_.count();
    const std::optional<std::string> text = ReadText(path_, diagnostics_);
    std::optional<SourceNode> settings =
        text ? ParseToml(*text, Place(path_), diagnostics_) : std::nullopt;
    if (!settings) return std::nullopt;
    settings_ = *std::move(settings);
    if (settings_.Find("file") == nullptr && earlier != nullptr) {
      character_ = *earlier;
      for (const SourceNode& member : settings_.items) {
        if (&member == settings_.Find("clips") || &member == settings_.Find("format") ||
            &member == settings_.Find("joint_maps"))
          continue;
        diagnostics_.Error(member.place, Quote(member.key) + " needs the model's `file` too");
      }
    } else if (!ReadRig()) {
      return std::nullopt;
    }
    character_.name = std::filesystem::path(path_).stem().string();
    character_.place = settings_.place;
    character_.hash = character_.hash * 31 + HashBytes(AsBytes(*text));
    if (!ReadJointMaps()) return std::nullopt;
    if (const SourceNode* clips = settings_.Find("clips")) {
      if (clips->kind != SourceNode::Kind::kTable)
        diagnostics_.Error(clips->place, "each clip is written [clips.NAME]");
      else
        for (const SourceNode& clip : clips->items) Resolve(clip);
    }
    if (diagnostics_.count() != errors) return std::nullopt;
    return std::move(character_);
  }

 private:
  std::shared_ptr<const Model> Load(const SourceNode& file) {
    std::shared_ptr<const ImportedModel>& imported = files_[file.text];
    if (!imported) {
      absl::StatusOr<std::shared_ptr<const ImportedModel>> loaded = Import(file);
      diagnostics_.Add(loaded.status());
      if (!loaded.ok()) return nullptr;
      imported = *std::move(loaded);
      character_.hash = character_.hash * 31 + imported->hash;
    }
    return {imported, &imported->model};
  }

  absl::StatusOr<std::shared_ptr<const ImportedModel>> Import(const SourceNode& file) const {
    const std::string at = file.place.ToString() + ": ";
    if (file.text.starts_with(kStandardPrefix)) {
      auto standard = ImportStandardModel(file.text.substr(kStandardPrefix.size()));
      return standard.ok() ? standard : BadInput(at + Message(standard.status()));
    }
    const std::string path =
        ResolvePath(std::filesystem::path(path_).parent_path().string(), file.text);
    if (!IsInside(path, folder_))
      return BadInput(at + "the path " + Quote(file.text) + " leaves its content folder");
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
      return BadInput(at + "there is no file " + path);
    PHALANX_ASSIGN_OR_RETURN(ImportedModel imported, ImportModel(path));
    if (character_.z_up && imported.model.is_capture)
      imported.model = FromZUp(std::move(imported.model));
    return std::make_shared<const ImportedModel>(std::move(imported));
  }

  bool ReadRig() {
    const auto keys = binder_.Bind<ModelKeys>(
        settings_, {"file", "scale", "root", "meshes", "team_colour", "clips", "joint_maps"});
    character_.z_up = keys.up == UpAxis::kZ;
    const SourceNode* file = settings_.Find("file");
    if (file == nullptr)
      diagnostics_.Error(settings_.place, "'file' is missing: the model to read");
    const std::shared_ptr<const Model> model = file != nullptr ? Load(*file) : nullptr;
    if (!model) return false;
    if (character_.z_up && !model->is_capture) {
      diagnostics_.Error(settings_.Find("up")->place, "up is for BVH files; glTF always has Y up");
      return false;
    }

    RigSettings rig{GuessScale(*model), glm::radians(AsDouble(keys.turn)), GuessRoot(*model)};
    if (const SourceNode* scale = settings_.Find("scale")) {
      // A Fixed is too coarse: 0.01 would be a millimetre out over a figure's height.
      const absl::StatusOr<Decimal> number = Decimal::Parse(scale->text);
      rig.scale =
          number.ok() ? static_cast<double>(number->Scaled(1'000'000'000).value_or(0)) / 1e9 : 0;
      if (rig.scale <= 0) {
        diagnostics_.Error(scale->place,
                           "scale must be a number above 0: metres in the file's unit");
        return false;
      }
    }
    if (const SourceNode* root = settings_.Find("root")) {
      rig.root = model->FindNode(root->text);
      if (rig.root < 0) {
        diagnostics_.Error(root->place, "the model has no joint " + Quote(root->text) +
                                            Suggest(root->text, model->JointNames()));
        return false;
      }
    }
    character_.rig = std::make_shared<Rig>(model, rig);
    character_.meshes = ChooseMeshes(*model, "meshes", [](const ModelMesh&) { return true; });
    character_.team_meshes = ChooseMeshes(*model, "team_colour", [](const ModelMesh& mesh) {
      return FoldName(mesh.material).starts_with("team");
    });
    return true;
  }

  bool ReadJointMaps() {
    const SourceNode* maps = settings_.Find("joint_maps");
    if (maps == nullptr) return true;
    if (maps->kind != SourceNode::Kind::kTable) {
      diagnostics_.Error(maps->place, "each joint map is written [joint_maps.NAME]");
      return false;
    }
    const auto load = [this](const SourceNode& file) { return Load(file); };
    for (const SourceNode& entry : maps->items) {
      if (auto map = JointMap::Read(entry, character_.rig, load, diagnostics_))
        joint_maps_.emplace(FoldName(entry.key), *std::move(map));
    }
    return joint_maps_.size() == maps->items.size();
  }

  // A clip of another file on the model's own skeleton: by its joint map, or else by joint names.
  std::optional<ModelClip> Adopt(const SourceNode& entry, const std::shared_ptr<const Model>& model,
                                 const ModelClip& clip) {
    if (const SourceNode* name = entry.Find("joint_map")) {
      if (const auto map = joint_maps_.find(FoldName(name->text)); map != joint_maps_.end())
        return map->second.Convert(model, &clip - model->clips.data(), entry.place, diagnostics_);
      diagnostics_.Error(name->place, fmt::format("the file has no [joint_maps.{}]", name->text));
      return std::nullopt;
    }
    std::string missing;
    std::optional<ModelClip> moved = MoveClip(clip, *model, *character_.rig->model, missing);
    if (!moved) {
      diagnostics_.Error(entry.place,
                         fmt::format("the clip moves {}, which is not a joint of the model; the "
                                     "skeletons must be the same, unless it has a `joint_map`",
                                     Quote(missing)));
    }
    return moved;
  }

  // The meshes whose node or material is named in the list.
  std::vector<int> ChooseMeshes(const Model& model, std::string_view key,
                                bool (*otherwise)(const ModelMesh&)) {
    const std::span<const SourceNode> names = settings_.EntriesOf(key);
    std::vector<std::string> known;
    std::vector<int> chosen;
    for (int i = 0; i < std::ssize(model.meshes); ++i) {
      const ModelMesh& mesh = model.meshes[i];
      const std::array own = {model.nodes[mesh.node].name, mesh.material};
      known.insert(known.end(), own.begin(), own.end());
      const auto is_own = [&](const SourceNode& name) {
        return std::ranges::count(own, FoldName(name.text), FoldName) > 0;
      };
      if (settings_.Find(key) != nullptr ? std::ranges::any_of(names, is_own) : otherwise(mesh))
        chosen.push_back(i);
    }
    for (const SourceNode& name : names) {
      if (!name.text.empty() && std::ranges::count(known, FoldName(name.text), FoldName) > 0)
        continue;
      diagnostics_.Error(name.place, "the model has no mesh or material " + Quote(name.text) +
                                         Suggest(name.text, known));
    }
    return chosen;
  }

  const CharacterClip* Known(std::string_view name) const {
    const auto found = std::ranges::find(character_.clips, FoldName(name),
                                         [](const CharacterClip& c) { return FoldName(c.name); });
    return found != character_.clips.end() ? &*found : nullptr;
  }

  // The clip that an entry is cut from: another entry, or one in a file.
  std::optional<CharacterClip> Origin(const SourceNode& entry) {
    const SourceNode* from = entry.Find("from");
    const SourceNode* file = entry.Find("file");
    const std::string& name = from != nullptr ? from->text : entry.key;
    const bool retargets = entry.Find("joint_map") != nullptr;
    if (retargets && file == nullptr) {
      diagnostics_.Error(entry.place, "'joint_map' needs the `file` that has the actor's clip");
      return std::nullopt;
    }
    if (const SourceNode* other = settings_.Find("clips")->Find(name); file == nullptr) {
      if (other != nullptr && other != &entry && !Resolve(*other)) return std::nullopt;
      if (const CharacterClip* known = Known(name)) return *known;
    }
    const std::shared_ptr<const Model> model =
        file != nullptr ? Load(*file) : character_.rig->model;
    if (!model) return std::nullopt;
    const bool is_only = from == nullptr && file != nullptr && model->clips.size() == 1;
    std::shared_ptr<const ModelClip> clip(model,
                                          is_only ? model->clips.data() : model->FindClip(name));
    if (!clip) {
      std::vector<std::string> known(model->clips.size());
      std::ranges::transform(model->clips, known.begin(), &ModelClip::name);
      diagnostics_.Error((from != nullptr ? *from : entry).place,
                         "the model has no clip " + Quote(name) + Suggest(name, known));
      return std::nullopt;
    }
    if (clip->seconds > 3600) {
      diagnostics_.Error(entry.place, "the file's clip is longer than the limit of an hour");
      return std::nullopt;
    }
    if (model != character_.rig->model) {
      std::optional<ModelClip> adopted = Adopt(entry, model, *clip);
      if (!adopted) return std::nullopt;
      clip = std::make_shared<ModelClip>(*std::move(adopted));
    }
    const ClipGuess guess = GuessFromName(clip->name);
    const TakeSettings whole{
        .end = clip->seconds,
        .loop = guess.loop,
        .root_mode = retargets ? RootMode::kTurn : GuessRootMode(character_.rig, clip)};
    return CharacterClip{name, Take(character_.rig, clip, whole), guess.category};
  }

  bool Resolve(const SourceNode& entry) {
    if (const auto done = resolved_.find(&entry); done != resolved_.end()) return done->second;
    if (const auto again = std::ranges::find(open_, entry.key); again != open_.end()) {
      std::string cycle;
      for (auto name = again; name != open_.end(); ++name) cycle.append(*name).append(" -> ");
      diagnostics_.Error(entry.place,
                         "clips are made from each other in a cycle: " + cycle + entry.key);
      return false;
    }
    if (open_.size() == 64) {
      diagnostics_.Error(entry.place, "clips are made from each other deeper than the limit of 64");
      return false;
    }
    open_.push_back(entry.key);
    const std::optional<CharacterClip> origin = Origin(entry);
    open_.pop_back();
    return resolved_[&entry] = origin && Derive(entry, *origin);
  }

  bool Derive(const SourceNode& entry, const CharacterClip& origin) {
    const auto keys = binder_.Bind<ClipKeys>(
        entry, {"from", "file", "notifies", "windows", "frame_rate", "curves", "joint_map"});
    const auto has = [&](const char* key) { return entry.Find(key) != nullptr; };
    const TakeSettings& old = origin.take.settings();
    const double whole = (old.end - old.start) / old.speed;
    const double start = AsDouble(keys.start);
    const double end = has("end") ? AsDouble(keys.end) : whole;
    const double speed = AsDouble(keys.speed);
    if (start > end || end > whole + 0.001) {
      diagnostics_.Error(entry.place, fmt::format("start and end must be in order, within the "
                                                  "{:.3f} s of {}",
                                                  whole, Quote(origin.name)));
      return false;
    }
    if ((end - start) / speed > AsDouble(kMaxClipSeconds)) {
      diagnostics_.Error(entry.place, "is longer than the limit of 240 s; give a start and an end");
      return false;
    }
    const Take take = origin.take.With(
        {.start = old.start + start * old.speed,
         .end = std::min(old.start + end * old.speed, old.end),
         .speed = old.speed * speed,
         .mirror = old.mirror != keys.mirror,
         .loop = has("loop") ? keys.loop : old.loop,
         .root_mode = has("root_motion") ? keys.root_motion : old.root_mode,
         .close_seam =
             has("close_seam") ? keys.close_seam : old.close_seam && !has("start") && !has("end")});
    const std::string name = character_.name + "/" + entry.key;
    CharacterClip clip{entry.key, take, has("category") ? keys.category : origin.category, keys.use,
                       ClipRowOf(take, name, entry.place)};
    if (const SourceNode* notifies = origin.row.Find("notifies"))
      clip.row.Set(ShiftNotifies(*notifies, start, end, speed));
    for (const char* key : {"notifies", "windows", "frame_rate", "curves"}) {
      if (const SourceNode* member = entry.Find(key)) clip.row.Set(*member);
    }
    // An animation set plays its idle and move clips round and round.
    const bool is_captured = take.model().is_capture || has("joint_map");
    if (is_captured && clip.used && clip.category <= Category::kMove) {
      if (const std::string warning = WarningOfSeam(take, name); !warning.empty())
        diagnostics_.Warn(entry.place, warning);
    }
    std::erase_if(character_.clips, [&](const CharacterClip& other) {
      return FoldName(other.name) == FoldName(entry.key);
    });
    character_.clips.push_back(std::move(clip));
    return true;
  }

  const std::string& path_;
  std::string folder_;
  Diagnostics& diagnostics_;
  ColumnList no_tables_;
  Binder binder_{no_tables_, diagnostics_};
  SourceNode settings_;
  Character character_;
  std::map<std::string, std::shared_ptr<const ImportedModel>> files_;
  std::map<std::string, JointMap> joint_maps_;  // By folded name.
  std::map<const SourceNode*, bool> resolved_;
  std::vector<std::string> open_;
};

}  // namespace

std::optional<Character> ReadCharacter(const std::string& path, const std::string& folder,
                                       const Character* earlier, Diagnostics& diagnostics) {
  return SettingsReader(path, folder, diagnostics).Read(earlier);
}

}  // namespace phalanx
