#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "examples/valour/valour.h"
#include "sim/standard_registry.h"
#include "tests/sdk/table.h"

namespace phalanx {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

// Bindings in other languages hold these numbers, so a struct may only grow at its end.
TEST(Misuse, TheStructsKeepTheSizesThatWereReleased) {
  EXPECT_THAT((std::array{sizeof(phalanx_list), sizeof(phalanx_options), sizeof(phalanx_standing),
                          sizeof(phalanx_argument), sizeof(phalanx_input), sizeof(phalanx_event),
                          sizeof(phalanx_map), sizeof(phalanx_squad), sizeof(phalanx_hero),
                          sizeof(phalanx_buff), sizeof(phalanx_lens), sizeof(phalanx_frame),
                          sizeof(phalanx_instance), sizeof(phalanx_batch), sizeof(phalanx_figure),
                          sizeof(phalanx_projectile), sizeof(phalanx_gate), sizeof(phalanx_cue)}),
              testing::ElementsAreArray(
                  {24, 96, 96, 16, 28, 56, 40, 60, 88, 12, 92, 128, 44, 24, 176, 40, 20, 48}));
  EXPECT_THAT((std::array{offsetof(phalanx_options, send), offsetof(phalanx_standing, phase),
                          offsetof(phalanx_input, face_aim), offsetof(phalanx_squad, morale),
                          offsetof(phalanx_figure, name), offsetof(phalanx_projectile, reserved),
                          offsetof(phalanx_cue, id)}),
              testing::ElementsAre(64, 80, 24, 28, 160, 28, 40))
      << "their sizes in release 1.0";
}

// Every function that needs a loaded client, each with sound arguments or with null ones.
std::vector<phalanx_status> CallEach(phalanx_client* client, bool with_nulls) {
  const auto or_null = [&](auto* pointer) { return with_nulls ? nullptr : pointer; };
  std::array<uint64_t, 64> room{};
  phalanx_list one{room.data(), sizeof room, 1};
  phalanx_list* list = or_null(&one);
  auto input = Sized<phalanx_input>();
  auto map = Sized<phalanx_map>();
  auto hero = Sized<phalanx_hero>();
  auto frame = Sized<phalanx_frame>();
  auto figure = Sized<phalanx_figure>();
  auto match = Sized<phalanx_match>();
  auto agent = Sized<phalanx_agent>();
  auto pick = Sized<phalanx_pick>();
  const char* text = nullptr;
  const std::array<float, 3> point{1, 1, 1};
  float height = 0;
  const uint8_t* bytes = nullptr;
  uint64_t size = 0;
  return {phalanx_get_players(client, list),
          phalanx_say(client, PHALANX_TO_ALL, or_null("hello")),
          phalanx_get_match(client, or_null(&match)),
          phalanx_get_teams(client, list),
          phalanx_get_height(client, 0, 0, or_null(&height)),
          phalanx_get_file(client, or_null("path"), &bytes, &size),
          phalanx_get_file(client, "path", &bytes, or_null(&size)),
          phalanx_get_agents(client, 0, list),
          phalanx_get_agent(client, 0, or_null(&agent)),
          phalanx_pick_ray(client, or_null(point.data()), point.data(), &pick),
          phalanx_pick_ray(client, point.data(), point.data(), or_null(&pick)),
          phalanx_pick_box(client, 0, 0, 1, 1, list),
          phalanx_get_figure_clips(client, 0, list),
          phalanx_order(client, or_null("ready"), nullptr, 0, nullptr),
          phalanx_steer(client, or_null(&input)),
          phalanx_get_map(client, or_null(&map)),
          phalanx_get_squads(client, list),
          phalanx_get_banners(client, list),
          phalanx_get_hero(client, or_null(&hero)),
          phalanx_get_buffs(client, list),
          phalanx_get_column(client, "valour", 1, list),
          phalanx_get_column(client, or_null("valour"), 1, &one),
          phalanx_get_name(client, "units", 0, or_null(&text)),
          phalanx_get_name(client, or_null("units"), 0, &text),
          phalanx_get_cell(client, "units", 0, "health", list),
          phalanx_get_cell(client, "units", 0, or_null("health"), &one),
          phalanx_translate(client, or_null("key"), &text),
          phalanx_translate(client, "key", or_null(&text)),
          phalanx_draw(client, nullptr, or_null(&frame)),
          phalanx_get_batches(client, list),
          phalanx_get_figure(client, 0, or_null(&figure)),
          phalanx_get_projectiles(client, list),
          phalanx_get_gates(client, list),
          phalanx_get_cues(client, list)};
}

TEST(Misuse, NullPointersAreErrors) {
  EXPECT_THAT(CallEach(nullptr, false), Each(PHALANX_ERROR_NULL));
  auto options = Sized<phalanx_options>();
  auto standing = Sized<phalanx_standing>();
  phalanx_client* made = nullptr;
  Table table(ClientMode::kStreamed);
  ASSERT_TRUE(table.RunUntil(PHALANX_PLAYING));
  const phalanx_argument nameless{};
  phalanx_list nowhere{nullptr, sizeof(phalanx_squad), 4};
  EXPECT_THAT(
      (std::array{
          phalanx_create(nullptr, &made), phalanx_create(&options, nullptr),
          phalanx_create(&options, &made), phalanx_poll(nullptr), phalanx_destroy(nullptr),
          phalanx_skip(nullptr), phalanx_look(nullptr, 0, 0, 1),
          phalanx_get_standing(nullptr, &standing), phalanx_get_standing(table.client, nullptr),
          phalanx_get_events(table.client, nullptr), phalanx_get_squads(table.client, &nowhere),
          phalanx_order(table.client, "hold", nullptr, 1, nullptr),
          phalanx_order(table.client, "hold", &nameless, 1, nullptr)}),
      Each(PHALANX_ERROR_NULL));
  EXPECT_EQ(made, nullptr);
  EXPECT_THAT(CallEach(table.client, true), Each(PHALANX_ERROR_NULL));
}

TEST(Misuse, CallsInTheWrongOrderAreErrors) {
  Table table(ClientMode::kLockstep);
  EXPECT_THAT(CallEach(table.client, false), Each(PHALANX_ERROR_WRONG_ORDER));
  EXPECT_THAT(phalanx_last_error(), HasSubstr("phalanx_draw"));

  std::vector<phalanx_status> within;
  table.on_token = [&, usual = table.on_token](uint8_t* token) {
    within = {phalanx_poll(table.client), phalanx_destroy(table.client)};
    return usual(token);
  };
  ASSERT_TRUE(table.RunUntil(PHALANX_PLAYING));
  EXPECT_THAT(within, testing::ElementsAre(PHALANX_ERROR_WRONG_ORDER, PHALANX_ERROR_WRONG_ORDER));

  table.Draw();
  ASSERT_EQ(phalanx_poll(table.client), PHALANX_OK);
  phalanx_list batches{nullptr, sizeof(phalanx_batch)};
  EXPECT_EQ(phalanx_get_batches(table.client, &batches), PHALANX_ERROR_WRONG_ORDER);

  ASSERT_EQ(phalanx_order(table.client, "surrender", nullptr, 0, nullptr), PHALANX_OK);
  ASSERT_TRUE(table.RunUntil(PHALANX_FINISHED));
  EXPECT_EQ(phalanx_order(table.client, "ready", nullptr, 0, nullptr), PHALANX_ERROR_WRONG_ORDER);
}

TEST(Misuse, AShortBufferIsLeftAloneAndALongerStructIsZeroed) {
  Table table(ClientMode::kLockstep);
  ASSERT_TRUE(table.RunUntil(PHALANX_PLAYING));
  constexpr uint32_t kUntouched = 0xABABABAB;
  std::array<std::array<uint32_t, 9>, 3> room;  // A squad is seven of these.
  std::memset(room.data(), 0xAB, sizeof room);

  phalanx_list list{room.data(), sizeof room[0], 1};
  EXPECT_EQ(phalanx_get_squads(table.client, &list), PHALANX_ERROR_SHORT_BUFFER);
  EXPECT_EQ(list.count, 2);
  list = {room.data(), sizeof(phalanx_squad) - 1, 3};
  EXPECT_EQ(phalanx_get_squads(table.client, &list), PHALANX_ERROR_SIZE);
  EXPECT_THAT(room, Each(Each(kUntouched)));

  list = {room.data(), sizeof room[0], 3};
  EXPECT_EQ(phalanx_get_squads(table.client, &list), PHALANX_OK);
  EXPECT_EQ(room[0][2] + room[1][2], 11);  // Those alive.
  EXPECT_EQ(room[1][7] | room[1][8], 0);
  EXPECT_THAT(room[2], Each(kUntouched));

  phalanx_standing standing{.size = sizeof standing - 1, .state = 77};
  EXPECT_EQ(phalanx_get_standing(table.client, &standing), PHALANX_ERROR_SIZE);
  EXPECT_EQ(standing.state, 77);
  const phalanx_input unsized{};
  EXPECT_EQ(phalanx_steer(table.client, &unsized), PHALANX_ERROR_SIZE);
}

TEST(Misuse, ABadArgumentIsNamed) {
  Table table(ClientMode::kStreamed);
  ASSERT_TRUE(table.RunUntil(PHALANX_PLAYING));
  const auto cause = [](phalanx_status status) {
    return status == PHALANX_ERROR_ARGUMENT ? phalanx_last_error() : std::to_string(status);
  };
  const auto order = [&](const char* name, std::vector<phalanx_argument> arguments) {
    const auto count = static_cast<uint32_t>(arguments.size());
    return cause(phalanx_order(table.client, name, arguments.data(), count, nullptr));
  };
  EXPECT_EQ(order("dance", {}), "a player has no command 'dance'");
  EXPECT_EQ(order("leave", {}), "a player has no command 'leave'");
  EXPECT_EQ(order("move", {{"squad", 0}, {"x", 1}}), "move needs the argument 'y'");
  EXPECT_EQ(order("hold", {{"squads", 0}}), "hold has no argument 'squads'");
  EXPECT_THAT(order("hold", {{"squad", 0.5}}), HasSubstr("whole number"));
  EXPECT_THAT(order("move", {{"squad", 0}, {"x", NAN}, {"y", 1}}), HasSubstr("x must be a number"));
  EXPECT_THAT(cause(phalanx_look(table.client, INFINITY, 0, 10)), HasSubstr("the centre"));
  EXPECT_THAT(cause(phalanx_look(table.client, 0, 0, NAN)), HasSubstr("the radius"));
  phalanx_list values{nullptr, sizeof(double)};
  EXPECT_THAT(cause(phalanx_get_column(table.client, "health", 1, &values)), HasSubstr("'health'"));
  EXPECT_THAT(cause(phalanx_get_column(table.client, "gate_open", PHALANX_NONE, &values)),
              HasSubstr("'gate_open'"));
  EXPECT_THAT(cause(phalanx_get_cell(table.client, "armies", 0, "at", &values)),
              HasSubstr("'armies'"));
  auto frame = Sized<phalanx_frame>();
  const phalanx_lens lens{.size = sizeof lens, .near_distance = 50, .middle_distance = 20};
  EXPECT_THAT(cause(phalanx_draw(table.client, &lens, &frame)), HasSubstr("must rise"));
}

TEST(Misuse, ABadTokenFailsTheClientAndSaysWhy) {
  for (const auto& [answer, words] : {std::pair(1, "malformed"), std::pair(-1, "gave up")}) {
    Table table(ClientMode::kStreamed);
    table.on_token = [answer](uint8_t* /*token*/) { return answer; };
    ASSERT_TRUE(table.RunUntil(PHALANX_FAILED));
    EXPECT_THAT(table.Standing().error, HasSubstr(words));
  }
}

TEST(Misuse, NoExceptionCrosses) {
  Table table(ClientMode::kStreamed);
  table.on_token = [](uint8_t* /*token*/) -> int32_t { throw std::runtime_error("a bug"); };
  EXPECT_EQ(phalanx_poll(table.client), PHALANX_ERROR_INTERNAL);
  EXPECT_STREQ(phalanx_last_error(), "a bug");
  EXPECT_EQ(phalanx_look(table.client, 0, 0, 1), PHALANX_ERROR_INTERNAL);

  make_client_registry = [] {
    Registry nameless = StandardRegistry();
    nameless.AddCommand({.code = 2000, .name = "dance"});
    return nameless;
  };
  auto options = Sized<phalanx_options>();
  phalanx_client* made = nullptr;
  EXPECT_EQ(phalanx_create(&options, &made), PHALANX_ERROR_INTERNAL);
  EXPECT_THAT(phalanx_last_error(), HasSubstr("call AddExtension"));
  make_client_registry = valour::MakeRegistry;
}

}  // namespace
}  // namespace phalanx
