#include "c_api/handle.h"

#include <algorithm>

#include "sim/core/extensions.h"

namespace phalanx::c_api {

Handle::Handle(const phalanx_options& given,
               const std::function<std::unique_ptr<Feed>(const FeedContext&)>& make_feed)
    : options(given),
      language(TextOr(given.language, "en")),
      registry(NamedRegistry()),
      feed(make_feed({options, registry, workers.machine(), events})) {
  constexpr uint32_t kKnown =
      uint32_t{PHALANX_NO_ART} | PHALANX_KEEP_BODIES | PHALANX_LOADS_ASSETS | PHALANX_TOKEN_LATER;
  Require((options.flags & ~kKnown) == 0, PHALANX_ERROR_ARGUMENT,
          "the options have a flag that this library does not know");
  if ((options.flags & PHALANX_KEEP_BODIES) != 0) builder.KeepCorpses(CorpseField::kUsualBudget);
  if ((options.flags & PHALANX_LOADS_ASSETS) != 0)
    presenter = Presenter([this](const TimelineAsset& asset) { return HasAsset(asset); });
}

// The library downloads figures itself, so the engine is not asked for those.
bool Handle::HasAsset(const TimelineAsset& asset) const {
  if (asset.kind != TimelineAsset::Kind::kFigure)
    return loaded_assets.contains({asset.kind, std::string(asset.name)});
  return feed->Standing().art_missing == 0 || feed->art().FigureOf(asset.name) != nullptr;
}

void Handle::Poll() {
  events.Clear();
  presentation = nullptr;
  feed->Poll();
  // A later pack may reuse a freed pack's address, so the cache must forget the pointer.
  if (pack_data_.pack != feed->pack()) pack_data_.pack = nullptr;
}

const Pack& Handle::pack() const {
  Require(feed->pack() != nullptr, PHALANX_ERROR_WRONG_ORDER,
          "the client has not loaded; poll it until its state is PHALANX_PLAYING");
  return *feed->pack();
}

const Scene& Handle::scene() const {
  Require(presentation != nullptr, PHALANX_ERROR_WRONG_ORDER,
          "phalanx_draw has not been called since the last poll");
  return builder.scene();
}

float Handle::SecondsUntil(Tick tick) const {
  return static_cast<float>(std::max<int64_t>(tick - Tick{feed->Standing().tick}, 0)) /
         static_cast<float>(pack().rate().per_second);
}

MatchFeed& Handle::match() const {
  Require(match_ != nullptr, PHALANX_ERROR_ABSENT, "the client plays a replay, and has no match");
  return *match_;
}

uint16_t Handle::slot() const {
  pack();
  Require(!client().is_over(), PHALANX_ERROR_WRONG_ORDER, "the client's match is over");
  Require(client().role().slot.has_value(), PHALANX_ERROR_ABSENT, "the client has no slot");
  return *client().role().slot;
}

const Handle::PackData& Handle::pack_data() {
  const Pack& now = pack();
  if (pack_data_.pack == &now) return pack_data_;
  pack_data_ = {.pack = &now,
                .version = pack_data_.version + 1,
                .columns = std::make_unique<State>(Setup{now, registry, 1}, Machine{}),
                .tables = TablesOf(now)};
  const std::vector<std::string> added = AddedColumns(*pack_data_.columns);
  for (const uint32_t index : LoggedColumns(*pack_data_.columns)) {
    if (std::ranges::count(added, pack_data_.columns->columns()[index].name) != 0)
      pack_data_.shown.push_back(index);
  }
  pack_data_.heights.resize(now.heights.size());
  std::ranges::transform(now.heights, pack_data_.heights.begin(), ToFloat);
  return pack_data_;
}

}  // namespace phalanx::c_api
