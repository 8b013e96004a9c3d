#include "replay/verify.h"

#include <fmt/core.h>

#include <atomic>
#include <mutex>

#include "replay/playback.h"
#include "replay/recorder.h"

namespace phalanx {
namespace {

// Keeps the earliest fault that any thread finds.
class FirstFault {
 public:
  void Report(Tick tick, const absl::Status& fault) {
    const std::lock_guard lock(mutex_);
    if (fault.ok() || tick.count >= tick_) return;
    tick_ = tick.count;
    fault_ = fault;
  }

  Tick tick() const { return {tick_}; }
  const absl::Status& fault() const { return fault_; }

 private:
  std::mutex mutex_;
  std::atomic<uint32_t> tick_ = Tick::Never().count;
  absl::Status fault_;
};

// The state hash is not cryptographic, so a keyframe is compared value by value.
absl::Status CompareKeyframe(const Replay& replay, const ChunkPlace& keyframe, World& world) {
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> recorded, replay.ReadKeyframe(keyframe));
  const std::vector<uint8_t> played = world.Save();
  // Another release may lay the same values out differently.
  if (recorded == played || (!world.Restore(recorded) && world.Save() == played))
    return absl::OkStatus();
  return CheckFailed(fmt::format("{}: the keyframe of tick {} is not the state of the battle then",
                                 replay.file.path(), keyframe.tick.count));
}

absl::Status CompareResult(const Replay& replay, const World& world) {
  if (!replay.result || *replay.result == ResultOf(world)) return absl::OkStatus();
  return CheckFailed(fmt::format("{}: the stated result is not how the battle stands at tick {}",
                                 replay.file.path(), world.tick().count));
}

// Segment 0 runs from the start to the first keyframe, and the last segment on to the end.
void VerifySegment(const Replay& replay, size_t segment, World& world, const VerifyOptions& options,
                   FirstFault& first) {
  const ChunkPlace* from = segment > 0 ? &replay.keyframes[segment - 1] : nullptr;
  const ChunkPlace* to = segment < replay.keyframes.size() ? &replay.keyframes[segment] : nullptr;
  if (const absl::Status rewound = Rewind(replay, from, world); !rewound.ok()) {
    first.Report(from != nullptr ? from->tick : replay.start.tick, rewound);
    return;
  }
  const Tick end = to != nullptr ? to->tick : replay.last_tick();
  while (world.tick() < end) {
    const absl::Status played = PlayTick(replay, world);
    if (!played.ok()) first.Report(world.tick(), played);
    if (first.tick() < world.tick() + 1) return;
    if (options.on_tick) options.on_tick();
  }
  first.Report(end,
               to != nullptr ? CompareKeyframe(replay, *to, world) : CompareResult(replay, world));
}

// What is wrong with the signature of a closed replay, or nothing.
std::string SignatureFault(const Replay& replay, const std::optional<PublicKey>& wanted) {
  if (!replay.signature) return wanted ? "is not signed" : "";
  const ReplayEncoder encoder(replay, {});
  if (!IsGenuine(*replay.signature, encoder.DigestWith(*replay.result))) {
    return "has been changed since it was signed";
  }
  if (!wanted || *wanted == replay.signature->signer) return "";
  return fmt::format("is signed by {}, not by {}", ToHex(replay.signature->signer), ToHex(*wanted));
}

}  // namespace

absl::StatusOr<Verification> VerifyReplay(const std::string& path, const Registry& registry,
                                          const VerifyOptions& options) {
  Verification verification;
  const auto conclude = [&verification](Verdict verdict, std::string message) {
    verification.verdict = verdict;
    verification.message = std::move(message);
    return verification;
  };
  Replay::Ending broken_start = Replay::Ending::kDamaged;
  const absl::StatusOr<Replay> replay = ReadReplay(path, &broken_start);
  if (absl::IsDataLoss(replay.status())) {
    return conclude(broken_start == Replay::Ending::kCut ? Verdict::kIncomplete : Verdict::kCorrupt,
                    Message(replay.status()));
  }
  PHALANX_RETURN_IF_ERROR(replay.status());
  verification.ticks = replay->last_tick();
  verification.hash = replay->result ? replay->result->hash : replay->HashAt(replay->last_tick());
  if (const absl::Status damage = replay->CheckUndamaged(); !damage.ok()) {
    return conclude(Verdict::kCorrupt, Message(damage));
  }

  FirstFault first;
  const absl::StatusOr<std::shared_ptr<const Pack>> pack = PackOf(*replay, registry);
  first.Report(replay->start.tick, pack.status());
  if (pack.ok()) {
    if (options.on_start) options.on_start(replay->ticks.size());
    // With one segment, the threads work inside the tick instead.
    const auto segments = static_cast<uint32_t>(replay->keyframes.size() + 1);
    const Machine inner{segments == 1 ? options.machine.threads : nullptr, options.machine.simd};
    options.machine.ForEach(segments, [&](uint32_t segment) {
      if (segment > 0 && first.tick() <= replay->keyframes[segment - 1].tick) return;
      World world(*pack, registry, replay->start.seed, inner);
      VerifySegment(*replay, segment, world, options, first);
      if (segment + 1 == segments && !replay->result && first.tick() > replay->last_tick())
        verification.hash = world.hash();
    });
  }
  if (absl::IsDataLoss(first.fault())) {
    verification.first_bad_tick = first.tick();
    return conclude(Verdict::kMismatch, Message(first.fault()));
  }
  PHALANX_RETURN_IF_ERROR(first.fault());

  if (replay->ending == Replay::Ending::kCut) {
    return conclude(Verdict::kIncomplete, path + ": is incomplete: " + replay->fault);
  }
  if (replay->signature) verification.signer = replay->signature->signer;
  const std::string fault = SignatureFault(*replay, options.signer);
  return fault.empty() ? verification : conclude(Verdict::kForged, path + ": " + fault);
}

}  // namespace phalanx
