#include <gmock/gmock.h>

#include "state/diff.h"
#include "state/hash_bytes.h"
#include "state/snapshot.h"
#include "state/state_hash.h"
#include "state/validate.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

struct Kind {
  static constexpr std::string_view kTable = "kinds";
  bool flies = false;
  Fixed size = 1_fx;

  void Describe(auto& f) const {
    f("flies", flies);
    f("size", size).Range(0.5_fx, 2_fx);
  }
};

struct Mark {
  uint32_t agent = 0;
  Ref<Kind> kind;
  Angle yaw;

  void Describe(auto& f) const {
    f("agent", agent);
    f("kind", kind);
    f("yaw", yaw);
  }
};

struct Sample {
  explicit Sample(uint32_t agents = 10'000) : list(agents) {
    list.Add("position", position, Rows::kAgents).Range(0_fx, 100_fx);
    list.Add("marks", marks, Rows::kPool);
    content.AddTable("kinds", kinds);
  }

  uint64_t Hash() const { return StateHasher().Hash(list, {}); }

  Column<Vec2> position;
  Column<Mark> marks;
  Column<Kind> kinds{Kind{}};
  ColumnList list;
  ColumnList content;
};

TEST(ColumnList, RefusesARecordThatHidesAMember) {
  struct Partial : Mark {
    uint32_t hidden = 0;
  };
  Column<Partial> column;
  EXPECT_THROW(ColumnList(1).Add("partial", column, Rows::kAgents), std::logic_error);
}

TEST(Snapshot, RefusesCutBytesAndOtherFormats) {
  Sample sample(3);
  const std::vector<uint8_t> bytes = SaveColumns(sample.list, kSnapshotFormat);
  for (size_t size = 0; size + 4 < bytes.size(); ++size) {
    EXPECT_TRUE(LoadColumns(std::span(bytes).first(size), kSnapshotFormat, sample.list)) << size;
  }
  EXPECT_THAT(LoadColumns(bytes, kPackFormat, sample.list),
              Optional(HasSubstr("not a Phalanx pack")));
  EXPECT_THAT(LoadColumns(SaveColumns(sample.list, {"PHXS", "", 2}), kSnapshotFormat, sample.list),
              Optional(HasSubstr("has format 2")));
  Sample larger(4);
  EXPECT_THAT(LoadColumns(bytes, kSnapshotFormat, larger.list), Optional(HasSubstr("3 rows")));
}

TEST(Snapshot, RestoresColumnsAndPools) {
  Sample saved;
  saved.position[9000] = {1_fx, 2_fx};
  saved.marks.push_back({7, {0}, {99}});
  Sample loaded;
  ASSERT_NE(loaded.Hash(), saved.Hash());
  ASSERT_FALSE(LoadColumns(SaveColumns(saved.list, kSnapshotFormat), kSnapshotFormat, loaded.list));
  EXPECT_EQ(loaded.position[9000].y, 2_fx);
  EXPECT_EQ(loaded.Hash(), saved.Hash());
}

struct LaterKind {
  int32_t added = 42;
  Fixed size;
  bool flies = false;

  void Describe(auto& f) const {
    f("added", added);
    f("size", size);
    f("flies", flies);
  }
};

TEST(Snapshot, AFieldAddedLaterKeepsItsDefault) {
  Sample earlier;
  earlier.kinds[0] = {true, 1.5_fx};
  Column<LaterKind> kinds;
  ColumnList later;
  later.AddTable("kinds", kinds);
  ASSERT_FALSE(LoadColumns(SaveColumns(earlier.content, kPackFormat), kPackFormat, later));
  EXPECT_EQ(kinds[0].added, 42);
  EXPECT_EQ(kinds[0].size, 1.5_fx);
  EXPECT_TRUE(kinds[0].flies);
  EXPECT_THAT(LoadColumns(SaveColumns(later, kPackFormat), kPackFormat, earlier.content),
              Optional(HasSubstr("'added'")));
}

TEST(Validate, NamesEachValueOutOfRangeAndEachDanglingReference) {
  Sample sample;
  sample.position[5].x = 100.25_fx;
  sample.marks = {{9, {0}, {}}, {8, {1}, {}}};
  std::vector<std::string> flaws;
  for (const Flaw& flaw : Validate(sample.list, &sample.content, 10)) {
    flaws.push_back(flaw.ToString());
  }
  EXPECT_THAT(flaws, testing::ElementsAre("position, row 5: is 100.25, and must be from 0 to 100",
                                          HasSubstr("marks, row 1: agent is out of order"),
                                          "marks, row 1: kind is past the end of kinds"));
}

TEST(StateHash, OneBitOfAnyBlockChangesIt) {
  Sample sample;
  const uint64_t hash = sample.Hash();
  for (const uint32_t row : {0U, 4095U, 4096U, sample.position.rows() - 1}) {
    sample.position[row].y.raw ^= 1;
    EXPECT_NE(sample.Hash(), hash) << row;
    sample.position[row].y.raw ^= 1;
  }
  EXPECT_EQ(sample.Hash(), hash);
}

TEST(HashBytes, IsXxh3OnEveryPath) {
  EXPECT_EQ(HashBytes({}), 0x2D06800538D394C2U);
  std::vector<uint8_t> bytes;
  for (uint64_t i = 0; i < 5000; ++i) {
    bytes.push_back(static_cast<uint8_t>(Mix(i)));
    ASSERT_EQ(HashBytes(bytes, Simd::kAuto), HashBytes(bytes, Simd::kPortable));
  }
}

TEST(Diff, GivesTheAgentTheFieldAndBothValues) {
  Sample left;
  Sample right;
  right.position[77].y = 0.1_fx;
  right.marks.push_back({12, {}, {}});
  const std::vector<Difference> found = Diff(left.list, right.list, 10);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].field, "position[1]");
  EXPECT_EQ(found[0].agent, 77U);
  EXPECT_EQ(found[0].left, "0");
  EXPECT_EQ(found[0].right, "0.1");
  EXPECT_EQ(found[1].agent, 12U);
  EXPECT_EQ(found[1].left, "absent");
}

TEST(Inspect, ShowsAnAgentsColumnsAndPoolRows) {
  Sample sample;
  sample.marks = {{1, {}, {}}, {2, {}, Angle::FromDegrees(90_fx)}};
  const std::vector<FieldValue> values = Inspect(sample.list, 2);
  ASSERT_EQ(values.size(), 5U);
  EXPECT_EQ(values[4].field, "marks.yaw");
  EXPECT_EQ(values[4].value, "90");
}

}  // namespace
}  // namespace phalanx
