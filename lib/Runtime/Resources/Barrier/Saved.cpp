//===- Saved.cpp - A barrier's keys in a checkpoint -----------------------===//

#include "Saved.h"

#include "../../Tensor/Strings.h"
#include "../Packing.h"

using namespace dfops::runtime;

void dfops::runtime::saveTuples(State &state, const DfOpsType &keyType,
                                std::span<const Column> columns,
                                std::vector<Tuple *> tuples) {
  std::ranges::sort(tuples, {}, &Tuple::age);
  const int64_t dims[] = {std::ssize(tuples), std::ssize(columns)};
  std::vector<int64_t> numbers(tuples.size());
  std::ranges::transform(tuples, numbers.begin(), &Tuple::index);
  state.addNumbers("indices", numbers);
  if (keyType.dtype == DFOPS_STRING) {
    state.add("keys", DFOPS_STRING, makeStrings({dims, 1}, [&](int64_t i) {
                return tuples[i]->key.view();
              }));
  } else {
    std::ranges::transform(tuples, numbers.begin(), &Key::number, &Tuple::key);
    state.addNumbers("keys", numbers);
  }

  TensorRef filled = allocateTensor(1, dims);
  for (size_t c = 0; c < columns.size(); ++c) {
    std::vector<char *> rows;
    for (size_t i = 0; i < tuples.size(); ++i) {
      bytesOf(*filled)[i * columns.size() + c] = tuples[i]->isFilled(c);
      if (tuples[i]->isFilled(c))
        rows.push_back(tuples[i]->row());
    }
    columns[c].save(state, nameComponent(c), rows);
  }
  state.add("filled", DFOPS_BOOL, freeze(std::move(filled)));
}

SavedTuples::SavedTuples(const State &state, const DfOpsType &keyType,
                         std::span<const Column> columns)
    : indices(state.getNumbers("indices")), numStored(columns.size()) {
  const int64_t dims[] = {size(), std::ssize(columns)};
  requireComponents(state, columns.size());
  keys = state.get("keys", {keyType.dtype, 1, dims});
  filled = state.get("filled", {DFOPS_BOOL, 2, dims});
  for (size_t c = 0; c < columns.size(); ++c) {
    int64_t count = 0;
    for (int64_t i = 0; i < size(); ++i)
      count += bytesOf(*filled)[i * columns.size() + c] != 0;
    components.emplace_back(columns[c], state, nameComponent(c), count);
  }
}

Key SavedTuples::getKey(int64_t position) const {
  return keys->elementSize ? Key(elementsOf<int64_t>(*keys)[position])
                           : Key(Strings(*keys)[position]);
}

void SavedTuples::fill(Tuple &tuple, int64_t position) {
  tuple.index = indices[position];
  for (size_t c = 0; c < components.size(); ++c) {
    if (!bytesOf(*filled)[position * components.size() + c])
      continue;
    components[c].store(tuple.row(), numStored[c]++);
    tuple.isFilled(c) = 1;
    --tuple.numMissing;
  }
}
