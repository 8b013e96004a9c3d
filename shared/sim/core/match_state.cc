#include "sim/core/match_state.h"

#include "sim/content/pack.h"
#include "state/column_list.h"

namespace phalanx {

Match::Match(const Setup& setup)
    : status(1),
      seats(setup.pack.slots.size()),
      alive(setup.pack.teams.size()),
      tallies(setup.pack.slots.size() * setup.pack.units.size()) {}

void Match::Declare(ColumnList& columns) {
  columns.Add("match", status, Rows::kFixed);
  columns.Add("seats", seats, Rows::kFixed);
  columns.Add("alive", alive, Rows::kFixed);
  columns.Add("tallies", tallies, Rows::kFixed);
}

}  // namespace phalanx
