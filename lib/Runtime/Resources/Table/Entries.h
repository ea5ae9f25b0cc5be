//===- Entries.h - What a table holds -------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_TABLE_ENTRIES_H
#define DFOPS_LIB_RUNTIME_RESOURCES_TABLE_ENTRIES_H

#include "Cells.h"

namespace dfops::runtime {

/// Keys and their values, with an index that each kind keeps its own way.
class Entries {
public:
  static constexpr int64_t kAbsent = -1;

  Entries(const CellType &key, const CellType &value)
      : keys(key), values(value) {}
  Entries(const Entries &) = delete;
  virtual ~Entries() = default;

  virtual int64_t size() const = 0;
  /// The position in `keys` and `values`, or `kAbsent`.
  virtual int64_t find(std::string_view key) const = 0;
  /// Of equal keys, the last wins.
  virtual void insert(CellViews newKeys, CellViews newValues) = 0;
  virtual void remove(std::string_view key) = 0;
  virtual bool isAsNew() const { return keys.size() == 0; }

  /// The keys and the values, as `dfops.table_export` gives them.
  virtual std::pair<TensorRef, TensorRef> exportAll() const = 0;
  /// The inverse, for entries that are as new.
  virtual void importAll(CellViews newKeys, CellViews newValues) {
    insert(newKeys, newValues);
  }

  Cells keys, values;

protected:
  /// Adds both or neither, and returns their position.
  int64_t append(std::string_view key, std::string_view value) {
    keys.append(key);
    try {
      values.append(value);
    } catch (...) {
      keys.remove(keys.size() - 1);
      throw;
    }
    return keys.size() - 1;
  }
};

/// All that is fixed about a dense table.
struct DenseSettings {
  int64_t numBuckets;
  float maxLoadFactor;
  std::string emptyKey, deletedKey;
};

// Their arguments must outlive the entries.
std::unique_ptr<Entries> createHashedEntries(const CellType &key,
                                             const CellType &value);
std::unique_ptr<Entries> createDenseEntries(const CellType &key,
                                            const CellType &value,
                                            const DenseSettings &settings);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_TABLE_ENTRIES_H
