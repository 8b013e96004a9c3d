#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "math/fixed.h"
#include "state/rules_range.h"

namespace phalanx {

class State;

/// The only way into a battle. What the arguments mean is declared by its CommandType.
struct Command {
  static constexpr uint16_t kHostSlot = UINT16_MAX;  /// player_slot(), from the host itself.
  static constexpr uint8_t kNoSlot = 255;            /// `slot`, from the host or from a high slot.
  static constexpr int32_t kAbsent = -1;             /// An optional argument that is not given.
  static constexpr size_t kMaxText = 1024;           /// Bytes.
  static constexpr size_t kMaxArguments = 8;
  // Encodings have a mask of what follows. The text's bit is between the sixth argument's and the
  // seventh's.
  static constexpr uint32_t kTextBit = 1 << 6;
  static constexpr uint32_t BitOf(size_t argument) {
    return 1U << (argument < 6 ? argument : argument + 1);
  }

  uint16_t code = 0;                   /// Its CommandType's.
  uint8_t slot = kNoSlot;              /// Only player slots up to 254 fit. player_slot() gives any.
  std::array<int32_t, 6> arguments{};  /// Those that the type does not declare are zero.
  std::string text;                    /// Its text argument, if its type has one.
  // The seventh and eighth. They stand apart as games bind the first six by name.
  std::array<int32_t, 2> more_arguments{};
  uint16_t high_slot = 0;  // The player slot if it is 255 or more, and otherwise zero.

  /// The player slot that gives it.
  uint16_t player_slot() const {
    return high_slot != 0 ? high_slot : slot == kNoSlot ? kHostSlot : uint16_t{slot};
  }
  void set_player_slot(uint16_t number) {
    slot = number < kNoSlot ? static_cast<uint8_t>(number) : kNoSlot;
    high_slot = number < kNoSlot || number == kHostSlot ? uint16_t{0} : number;
  }

  // The player slot as encodings have it. 255 is the host, so high slots are one more.
  uint16_t slot_code() const {
    return high_slot != 0 ? static_cast<uint16_t>(high_slot + 1) : uint16_t{slot};
  }
  void set_slot_code(uint16_t number) {
    set_player_slot(number == kNoSlot ? kHostSlot
                                      : static_cast<uint16_t>(number - (number > kNoSlot ? 1 : 0)));
  }

  /// Any of the eight arguments, as a raw value.
  int32_t& argument(size_t i) {
    return i < arguments.size() ? arguments[i] : more_arguments[i - arguments.size()];
  }
  int32_t argument(size_t i) const {
    return i < arguments.size() ? arguments[i] : more_arguments[i - arguments.size()];
  }
  bool operator==(const Command&) const = default;
};

/// Why a command is not applied. These numbers are in replays and on the wire: add to the end.
enum class Refusal : uint8_t {
  kNone,
  kUnknownCommand,
  kUnknownSlot,
  kNotAllowed,
  kOutOfRange,
  kNotYours,
  kHiddenTarget,  // Also one that is dead or never was, so that a refusal gives nothing away.
  kNoHero,
  kImpossibleSpeed,
  kQueueFull,
  kMatchOver,
  kTooMany,  // Past a rate limit: the host's to decide.
  // From rules 2.
  kCannotAfford,
  kCoolingDown,
  kMissingPrerequisite,
  kLimitReached,
  kWrongAim,
  kNoRoom,  // In the scenario's reserve, or for another structure.
  kUnseenGround,
  kBlockedGround,
  kOccupiedGround,
  kNoSuchSkill,
};
constexpr std::string_view NamesOf(Refusal /*unused*/) {
  return "none unknown_command unknown_slot not_allowed out_of_range not_yours hidden_target "
         "no_hero impossible_speed queue_full match_over too_many cannot_afford cooling_down "
         "missing_prerequisite limit_reached wrong_aim no_room unseen_ground blocked_ground "
         "occupied_ground no_such_skill";
}

/// One argument of a command, which is checked before the command's own functions see it.
struct Argument {
  /// What its number means.
  enum class Type : uint8_t {
    kInt,
    kBool,
    kFixed,
    kDegrees,  // The raw value of an Angle.
    kChoice,   // An index into `choices`.
    kX,        // A Fixed that must be on the map.
    kY,
    kAgent,  // The raw value of an AgentId, alive and seen by the slot's team.
  };
  std::string_view name;
  Type type = Type::kInt;
  bool required = false;
  int32_t fallback = 0;  // Its value when it is not given. That value is always accepted.
  int32_t min = 0;       // Raw; for kInt and kFixed.
  int32_t max = 0;
  std::string_view choices;  // Names, separated by spaces.
  /// For kInt: a table of the pack whose rows it can name, and the value that stands for the first.
  std::string_view table;
  int32_t first_row = 0;
  // Earlier rules take only its fallback.
  uint32_t first_rules = 1;
};

/// A kind of command, for Registry::AddCommand.
struct CommandType {
  static constexpr uint16_t kFirstGameCode = 1024;  // Those below it are for built-in commands.

  uint16_t code = 0;
  std::string_view name;
  std::vector<Argument> arguments;
  std::string_view text;  // The name of its text argument, if it has one.
  bool host_only = false;

  // Optional: what the arguments' types cannot say.
  Refusal (*check)(const State&, const Command&) = nullptr;
  void (*apply)(State&, const Command&) = nullptr;
  RulesRange rules;
  // Its first two arguments are the first of a run of squads and their count. A streamed client
  // numbers only its own squads, so the host translates them.
  bool to_squads = false;
  // Its functions read Command::player_slot(), and not `slot`. Without this, a game's command is
  // refused from player slots above 254, which it would take for another's.
  bool from_high_slots = false;
};

// Appends commands in their one compact form, for replays, the wire and the hash.
void EncodeCommands(std::span<const Command> commands, std::vector<uint8_t>& out);

// Reads one list from the front of `bytes` and moves past it. False if it is damaged.
bool DecodeCommands(std::span<const uint8_t>& bytes, std::vector<Command>& commands);

}  // namespace phalanx
