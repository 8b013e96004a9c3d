#include <cmath>

#include "c_api/handle.h"
#include "sim/content/pack.h"
#include "sim/core/standard_commands.h"

namespace phalanx::c_api {
namespace {

static_assert(PHALANX_JUMP == HeroInput::kJump && PHALANX_DASH == HeroInput::kDash &&
              PHALANX_SKILL_1 == HeroInput::SkillButton(0));

constexpr double kLargestFixed = 32767;
constexpr double kFarthest = 16000;

[[noreturn]] void Refuse(const CommandType& type, const char* what, std::string_view name) {
  throw UsageError{PHALANX_ERROR_ARGUMENT,
                   std::string(type.name) + " " + what + " '" + std::string(name) + "'"};
}

// Ranges are the server's to check. This refuses only what cannot be sent.
int32_t RawOf(const CommandType& type, const Argument& argument, double value) {
  using Type = Argument::Type;
  if (argument.type == Type::kFixed || argument.type == Type::kX || argument.type == Type::kY)
    return FixedOf(value, kLargestFixed, argument.name).raw;
  if (argument.type == Type::kDegrees)
    return Angle::FromDegrees(FixedOf(std::fmod(value, 360), 360, argument.name)).raw;
  const bool fits = argument.type == Type::kAgent ? value >= 0 && value <= UINT32_MAX
                                                  : value >= INT32_MIN && value <= INT32_MAX;
  if (!fits || value != std::floor(value))
    Refuse(type, "needs a whole number of 32 bits for", argument.name);
  return static_cast<int32_t>(static_cast<int64_t>(value));
}

Command CommandOf(const CommandType& type, std::span<const phalanx_argument> arguments,
                  std::string_view text) {
  Command command{.code = type.code, .text = std::string(text)};
  std::vector<bool> given(type.arguments.size());
  for (const auto& [name, value] : arguments) {
    const std::string_view wanted = NonNull(name, "an argument's name");
    const auto found = std::ranges::find(type.arguments, wanted, &Argument::name);
    if (found == type.arguments.end()) Refuse(type, "has no argument", wanted);
    const auto index = found - type.arguments.begin();
    if (given[index]) Refuse(type, "is given two values for", wanted);
    given[index] = true;
    command.argument(index) = RawOf(type, *found, value);
  }
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i]) continue;
    if (type.arguments[i].required) Refuse(type, "needs the argument", type.arguments[i].name);
    command.argument(i) = type.arguments[i].fallback;
  }
  Require(text.size() <= (type.text.empty() ? 0 : Command::kMaxText), PHALANX_ERROR_ARGUMENT,
          type.text.empty() ? "the command takes no text" : "the text is over 1024 bytes");
  return command;
}

Vec2 VectorOf(const float (&xy)[2], const char* name) {
  return {FixedOf(xy[0], kFarthest, name), FixedOf(xy[1], kFarthest, name)};
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

phalanx_status phalanx_look(phalanx_client* client, float x, float y, float radius) {
  return WithClient(client, [&](Handle& handle) {
    Require(radius > 0, PHALANX_ERROR_ARGUMENT, "the radius must be above zero");
    const Camera camera{VectorOf({x, y}, "the centre"),
                        FixedOf(std::min<double>(radius, kFarthest), kFarthest, "the radius")};
    if (Client* own = handle.client_if_any()) own->Look(camera);
  });
}

phalanx_status phalanx_order(phalanx_client* client, const char* command,
                             const phalanx_argument* arguments, uint32_t count, const char* text) {
  return WithClient(client, [&](Handle& handle) {
    const std::string name = NonNull(command, "the command");
    if (count > 0) NonNull(arguments, "the array of arguments");
    const CommandType* type = handle.registry.FindCommand(name);
    if (type == nullptr || type->host_only)
      throw UsageError{PHALANX_ERROR_ARGUMENT, "a player has no command '" + name + "'"};
    Command order = CommandOf(*type, {arguments, count}, text != nullptr ? text : "");
    Require(!Is(order, CommandCode::kInput), PHALANX_ERROR_ARGUMENT,
            "hero input goes through phalanx_steer");
    order.set_player_slot(handle.slot());
    if (type->rules.first > 1 && !type->rules.Has(handle.pack().rules())) {
      throw UsageError{PHALANX_ERROR_ARGUMENT, "'" + name + "' needs a match with `rules = " +
                                                   std::to_string(type->rules.first) + "`"};
    }
    Require(handle.client().Order(order), PHALANX_ERROR_FULL, "too many orders are waiting");
  });
}

phalanx_status phalanx_steer(phalanx_client* client, const phalanx_input* input) {
  return WithClient(client, [&](Handle& handle) {
    const phalanx_input own = CopyIn(input, "the input");
    Require(own.buttons <= UINT8_MAX, PHALANX_ERROR_ARGUMENT, "there is no such button");
    const HeroInput steering{ClampLength(VectorOf(own.direction, "the direction"), 1_fx),
                             static_cast<uint8_t>(own.buttons),
                             ClampLength(VectorOf(own.aim, "the aim"), HeroInput::kLongestAim),
                             own.face_aim != 0};
    handle.slot();
    Require(handle.client().prediction() != nullptr, PHALANX_ERROR_ABSENT, "its slot has no hero");
    handle.client().Steer(steering);
  });
}

phalanx_status phalanx_preview_skill(phalanx_client* client, uint32_t skill, float aim_x,
                                     float aim_y, phalanx_list* path) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_path_point> answer(path);
    Require(skill >= 1 && skill <= kSkillSlots, PHALANX_ERROR_ARGUMENT,
            "skills are numbered 1 to 6");
    const Vec2 towards = ClampLength(VectorOf({aim_x, aim_y}, "the aim"), HeroInput::kLongestAim);
    handle.slot();
    Require(handle.client().prediction() != nullptr, PHALANX_ERROR_ABSENT, "its slot has no hero");
    const auto rate = static_cast<float>(handle.pack().rate().per_second);
    std::vector<phalanx_path_point> points;
    for (const Vec3 at : handle.client().PreviewSkill(skill - 1, towards)) {
      points.push_back({{ToFloat(at.x), ToFloat(at.y), ToFloat(at.z)},
                        static_cast<float>(points.size() + 1) / rate});
    }
    answer.Write(points);
  });
}

phalanx_status phalanx_skip(phalanx_client* client) {
  return WithClient(client, [](Handle& handle) {
    handle.pack();
    Client* own = handle.client_if_any();
    for (const Ref<Timeline> timeline : handle.presenter.Skip()) {
      if (own != nullptr && own->role().slot)
        own->Order(SkipCommand(*own->role().slot, timeline.index));
    }
  });
}
