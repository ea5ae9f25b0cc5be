//===- Saved.h - A barrier's keys in a checkpoint -------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_SAVED_H
#define DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_SAVED_H

#include "../Rows.h"
#include "ReadyList.h"

namespace dfops::runtime {

/// Adds the keys, oldest first, with their indices and components.
void saveTuples(State &state, const DfOpsType &keyType,
                std::span<const Column> columns, std::vector<Tuple *> tuples);

/// What that saved, checked against the barrier's types.
class SavedTuples {
public:
  SavedTuples(const State &state, const DfOpsType &keyType,
              std::span<const Column> columns);

  int64_t size() const { return std::ssize(indices); }
  /// It borrows from the state.
  Key getKey(int64_t position) const;
  /// Gives a new tuple its index and components. Positions must come in order.
  void fill(Tuple &tuple, int64_t position);

private:
  std::span<const int64_t> indices;
  TensorRef keys, filled;
  std::vector<SavedColumn> components;
  std::vector<int64_t> numStored;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_SAVED_H
