//===- Residues.h - What freed members of a family leave behind -----------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_RESIDUES_H
#define DFOPS_LIB_RUNTIME_RESOURCES_RESIDUES_H

#include "Resource.h"

#include <map>
#include <vector>

namespace dfops::runtime {

/// A residue for each index, zero until it is set. Consecutive indices with the
/// same residue share one entry.
class Residues {
public:
  Residues() = default;
  /// From what `flatten` gave.
  explicit Residues(std::span<const int64_t> pairs) {
    for (size_t i = 1; i < pairs.size(); i += 2)
      changes.emplace(pairs[i - 1], pairs[i]);
  }

  /// Each index at which the residue changes, and what it changes to.
  std::vector<int64_t> flatten() const {
    std::vector<int64_t> pairs;
    for (auto [index, residue] : changes)
      pairs.insert(pairs.end(), {index, int64_t(residue)});
    return pairs;
  }

  Residue get(int64_t index) const {
    auto next = changes.upper_bound(index);
    return next == changes.begin() ? 0 : std::prev(next)->second;
  }

  /// Changes no index if it throws.
  void set(int64_t index, Residue residue) {
    Residue old = get(index);
    if (old == residue)
      return;
    if (index != INT64_MAX)
      changes.try_emplace(index + 1, old);
    auto entry = changes.insert_or_assign(index, residue).first;
    if (auto next = std::next(entry);
        next != changes.end() && next->second == residue)
      changes.erase(next);
    if (residue == (entry == changes.begin() ? 0 : std::prev(entry)->second))
      changes.erase(entry);
  }

private:
  /// Each entry holds from its index up to that of the next.
  std::map<int64_t, Residue> changes;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_RESIDUES_H
