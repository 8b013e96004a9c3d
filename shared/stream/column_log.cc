#include "stream/column_log.h"

#include <algorithm>

#include "sim/core/extensions.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// An agent's removal is kept in the log for this many updates, for clients that are behind.
constexpr UpdateNumber kGoneMemory = 1000;

// An agent's rows among the bytes of a pool or of a column of agents.
std::span<const uint8_t> RowsOf(const ColumnView& column, std::span<const uint8_t> all,
                                uint32_t agent) {
  const size_t stride = column.stride();
  if (column.kind == Rows::kAgents) return all.subspan(agent * stride, stride);
  const auto start_of = [&](uint32_t wanted) {
    size_t low = 0;
    for (size_t high = all.size() / stride; low < high;) {
      const size_t middle = (low + high) / 2;
      if (column.fields[0].Read(&all[middle * stride]) < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low * stride;
  };
  const size_t first = start_of(agent);
  return all.subspan(first, start_of(agent + 1) - first);
}

// Copies some rows, with agents' ids replaced by what the client may know.
std::vector<uint8_t> CopyWithAliases(const ColumnView& column, std::span<const uint8_t> rows,
                                     uint32_t name, const auto& rename) {
  std::vector<uint8_t> bytes(rows.begin(), rows.end());
  for (size_t at = 0; at < bytes.size(); at += column.stride()) {
    if (column.kind == Rows::kPool) column.fields[0].Write(&bytes[at], 0, name);
    RenameAgents(column.fields, &bytes[at], rename);
  }
  return bytes;
}

}  // namespace

std::vector<uint32_t> LoggedColumns(const State& state) {
  const std::vector<std::string> added = AddedColumns(state);
  std::vector<uint32_t> logged;
  for (uint32_t index = 0; index < state.columns().size(); ++index) {
    const ColumnView& column = state.columns()[index];
    const bool is_added = std::ranges::count(added, column.name) != 0;
    // Rows that belong to no agent have no owner or team, and a variable number of them cannot be
    // filtered by fog.
    const bool by_agent = column.kind == Rows::kAgents || column.kind == Rows::kPool;
    if (by_agent ? is_added && column.audience != Audience::kNobody
                 : column.kind == Rows::kFixed && column.audience == Audience::kSeen) {
      logged.push_back(index);
    }
  }
  return logged;
}

std::vector<uint8_t> KnownRows(const State& state, const ColumnView& column, Observer observer,
                               AgentId agent) {
  const auto hide = [&](AgentId other) { return Sees(state, observer, other) ? other : AgentId{}; };
  if (column.kind == Rows::kFixed) return CopyWithAliases(column, column.bytes(), 0, hide);
  const uint32_t row = agent.index();
  if (!Sees(state, observer, agent) || !IsIn(column.audience, observer, OwnershipOf(state, row)))
    return {};
  return CopyWithAliases(column, RowsOf(column, column.bytes(), row), agent.raw, hide);
}

ColumnLog::ColumnLog(const State& state) {
  for (const uint32_t index : LoggedColumns(state)) columns_.push_back(state.columns()[index]);
}

void ColumnLog::Update(const WorldCapture& world, const RegionMap& view) {
  const UpdateNumber now = view.now().update;
  const auto rename = [&view](AgentId agent) { return view.NameOf(agent); };
  std::vector<std::pair<uint32_t, uint32_t>>
      seen;  // Sorted by alias, as the order of rows would reveal hidden agents.
  for (uint32_t index = 0; index < columns_.size(); ++index) {
    const ColumnView& column = columns_[index];
    const std::span<const uint8_t> bytes = world.logged_columns[index];
    if (column.kind == Rows::kFixed) {
      Entry& entry = entries_[{index, 0}];
      entry.seen = now;
      Set({index, 0}, entry, CopyWithAliases(column, bytes, 0, rename));
      continue;
    }
    if (seen.empty()) {
      for (const AgentSample& agent : view.samples())
        seen.emplace_back(view.AliasOf(agent.id), agent.id.index());
      std::ranges::sort(seen);
    }
    for (const auto& [alias, row] : seen) {
      Entry& entry = entries_[{index, alias}];
      entry.seen = now;
      entry.ownership = world.OwnershipOf(row);
      Set({index, alias}, entry,
          CopyWithAliases(column, RowsOf(column, bytes, row), alias, rename));
    }
  }
  for (auto next = entries_.begin(); next != entries_.end();) {
    auto& [key, entry] = *next;
    if (entry.seen != now) Set(key, entry, {});
    const bool forgotten = now - entry.seen > kGoneMemory;
    if (forgotten) order_.erase(entry.cursor);
    next = forgotten ? entries_.erase(next) : std::next(next);
  }
}

void ColumnLog::Set(Key key, Entry& entry, std::vector<uint8_t> bytes) {
  if (bytes == entry.bytes) return;
  entry.bytes = std::move(bytes);
  order_.erase(entry.cursor);
  entry.cursor = ++last_cursor_;
  order_.emplace(entry.cursor, key);
}

std::vector<uint8_t> ColumnLog::Write(Observer reader, size_t budget, uint64_t& cursor) const {
  struct Values {
    std::vector<uint32_t> aliases, sizes;
    std::vector<uint8_t> bytes;
  };
  std::map<uint32_t, Values> by_column;
  size_t size = 0;
  for (auto next = order_.upper_bound(cursor); next != order_.end() && size < budget; ++next) {
    cursor = next->first;
    const auto [index, alias] = next->second;
    const Entry& entry = entries_.at(next->second);
    if (!IsIn(columns_[index].audience, reader, entry.ownership)) continue;
    Values& values = by_column[index];
    values.aliases.push_back(alias);
    values.sizes.push_back(static_cast<uint32_t>(entry.bytes.size()));
    values.bytes.insert(values.bytes.end(), entry.bytes.begin(), entry.bytes.end());
    size += 2 * sizeof(uint32_t) + entry.bytes.size();
  }
  if (by_column.empty()) return {};
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    std::vector<flatbuffers::Offset<wire::ColumnValues>> list;
    list.reserve(by_column.size());
    for (const auto& [index, values] : by_column) {
      list.push_back(wire::CreateColumnValuesDirect(builder, columns_[index].name.c_str(),
                                                    &values.aliases, &values.sizes, &values.bytes));
    }
    return wire::CreateColumnsDirect(builder, &list);
  });
}

bool ColumnStore::Read(const wire::Columns& message) {
  for (const wire::ColumnValues* values : *message.columns()) {
    if (values->aliases()->size() != values->sizes()->size()) return false;
    auto& column = columns_[values->name()->str()];
    std::span<const uint8_t> bytes = BytesOf(values->bytes());
    for (uint32_t i = 0; i < values->sizes()->size(); ++i) {
      const uint32_t size = values->sizes()->Get(i);
      if (size > bytes.size()) return false;
      if (size == 0) {
        column.erase(values->aliases()->Get(i));
      } else {
        column[values->aliases()->Get(i)].assign(bytes.begin(), bytes.begin() + size);
      }
      bytes = bytes.subspan(size);
    }
  }
  return true;
}

std::span<const uint8_t> ColumnStore::Find(std::string_view column, uint32_t alias) const {
  const auto values = columns_.find(column);
  if (values == columns_.end()) return {};
  const auto value = values->second.find(alias);
  return value != values->second.end() ? value->second : std::span<const uint8_t>();
}

}  // namespace phalanx
