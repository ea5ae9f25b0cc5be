//===- Table.cpp - Lookup tables ------------------------------------------===//

#include "../../Tasks/Task.h"
#include "../../Tensor/Strings.h"
#include "../Resource.h"
#include "Vocabulary.h"

#include "DfOps/Runtime/Families/Tables.h"

#include <array>
#include <bit>
#include <shared_mutex>

using namespace dfops::runtime;

namespace {

/// Any number may look at once, but not overtake a writer that waits.
class ReadWriteLock {
public:
  std::shared_lock<std::shared_mutex> read() {
    std::lock_guard turn(turnstile);
    return std::shared_lock(mutex);
  }
  std::unique_lock<std::shared_mutex> write() {
    std::lock_guard turn(turnstile);
    return std::unique_lock(mutex);
  }

private:
  std::mutex turnstile;
  std::shared_mutex mutex;
};

class Table final : public ResourceOf<Table, DfOpsTable> {
public:
  /// It keeps nothing of `spec`.
  Table(const DfOpsResource &spec, std::string title);

  TensorRef find(const DfOpsTensor &keys, const DfOpsTensor &defaults);
  void insert(const DfOpsTensor &keys, const DfOpsTensor &values);
  void remove(const DfOpsTensor &keys);
  int64_t size() {
    auto locked = lock.read();
    return entries ? entries->size() : 0;
  }
  std::pair<TensorRef, TensorRef> exportAll();
  void importAll(const DfOpsTensor &keys, const DfOpsTensor &values);
  void load(TextFile &file, const VocabularyFormat &format);

  std::optional<Residue> getResidue() override {
    return !entries || entries->isAsNew() ? std::optional(0) : std::nullopt;
  }
  State save() override;
  Commit prepareLoad(const State &state) override;

private:
  std::string readReservedKey(const int64_t *&settings) const;
  std::unique_ptr<Entries> createEntries() const {
    return kind == DFOPS_TABLE_DENSE ? createDenseEntries(key, value, dense)
                                     : createHashedEntries(key, value);
  }
  /// A static table has no entries until it is filled.
  std::unique_ptr<Entries> createFirstEntries() const {
    return kind == DFOPS_TABLE_STATIC ? nullptr : createEntries();
  }
  /// What comes before the shape of a key.
  Shape getBatchShape(const DfOpsTensor &keys) const;
  void requireValues(const DfOpsTensor &values, Shape wanted) const;
  void refuseReserved(const Batch &keys) const;
  std::unique_ptr<Entries> build(const DfOpsTensor &keys,
                                 const DfOpsTensor &values) const;

  const int64_t kind;
  const CellType key, value;
  DenseSettings dense = {};
  ReadWriteLock lock;
  std::unique_ptr<Entries> entries;
};

} // namespace

Table::Table(const DfOpsResource &spec, std::string title)
    : ResourceOf(std::move(title)), kind(spec.settings[0]), key(spec.types[0]),
      value(spec.types[1]) {
  if (kind == DFOPS_TABLE_DENSE) {
    const int64_t *next = spec.settings + 3;
    dense = {spec.settings[1], std::bit_cast<float>(uint32_t(spec.settings[2])),
             readReservedKey(next), readReservedKey(next)};
  }
  entries = createFirstEntries();
}

std::string Table::readReservedKey(const int64_t *&settings) const {
  std::string cell;
  for (int64_t i = 0; i < key.width; ++i) {
    std::string element(reinterpret_cast<const char *>(settings),
                        dfopsElementSize(key.dtype));
    for (int64_t size = *settings++; key.holdsStrings() && size; --size)
      element += char(*settings++);
    key.pack(element, cell);
  }
  return cell;
}

Shape Table::getBatchShape(const DfOpsTensor &keys) const {
  Shape shape = shapeOf(keys);
  if (shape.size() < key.shape.size() ||
      !sameShape(shape.last(key.shape.size()), key.shape))
    raise(DFOPS_INVALID_ARGUMENT, "the shape of keys for ", title,
          " must end in ", key.shape, ", unlike ", shape);
  Shape batch = shape.first(shape.size() - key.shape.size());
  if (kind == DFOPS_TABLE_DENSE && keys.rank && numElements(batch) != shape[0])
    raise(DFOPS_INVALID_ARGUMENT, title,
          " is dense, and takes a vector of keys, not the shape ", shape);
  return batch;
}

void Table::requireValues(const DfOpsTensor &values, Shape wanted) const {
  if (!sameShape(shapeOf(values), wanted))
    raise(DFOPS_INVALID_ARGUMENT, "values for ", title, " must have shape ",
          wanted, " here, not ", shapeOf(values));
}

void Table::refuseReserved(const Batch &keys) const {
  if (kind != DFOPS_TABLE_DENSE)
    return;
  for (std::string_view cell : keys.get())
    if (cell == dense.emptyKey || cell == dense.deletedKey)
      raise(DFOPS_INVALID_ARGUMENT, "the ",
            cell == dense.emptyKey ? "empty_key" : "deleted_key", " of ", title,
            " cannot be used as a key");
}

TensorRef Table::find(const DfOpsTensor &keys, const DfOpsTensor &defaults) {
  Shape batch = getBatchShape(keys);
  std::vector<int64_t> shape = concatShapes(batch, value.shape);
  bool isShared = sameShape(shapeOf(defaults), value.shape);
  if (!isShared && !sameShape(shapeOf(defaults), shape))
    raise(DFOPS_INVALID_ARGUMENT, "the default for ", title,
          " must have shape ", value.shape, " or ", shape, ", not ",
          shapeOf(defaults));
  int64_t count = numElements(batch);
  Batch wanted(key, keys, count), others(value, defaults, isShared ? 1 : count);
  refuseReserved(wanted);
  std::vector<std::string_view> found(count);

  auto locked = lock.read();
  if (!entries)
    raise(DFOPS_FAILED_PRECONDITION, title,
          " is not initialized; fill it first");
  for (int64_t i = 0; i < count; ++i) {
    int64_t entry = entries->find(wanted.get()[i]);
    found[i] = entry == Entries::kAbsent ? others.get()[isShared ? 0 : i]
                                         : entries->values[entry];
  }
  return value.stack(shape, found);
}

void Table::insert(const DfOpsTensor &keys, const DfOpsTensor &values) {
  Shape batch = getBatchShape(keys);
  requireValues(values, concatShapes(batch, value.shape));
  Batch newKeys(key, keys, numElements(batch)),
      newValues(value, values, numElements(batch));
  refuseReserved(newKeys);
  auto locked = lock.write();
  entries->insert(newKeys.get(), newValues.get());
}

void Table::remove(const DfOpsTensor &keys) {
  Batch unwanted(key, keys, numElements(getBatchShape(keys)));
  refuseReserved(unwanted);
  auto locked = lock.write();
  for (std::string_view cell : unwanted.get())
    entries->remove(cell);
}

std::pair<TensorRef, TensorRef> Table::exportAll() {
  auto locked = lock.read();
  if (!entries)
    raise(DFOPS_ABORTED, title, " is not initialized; fill it first");
  return entries->exportAll();
}

std::unique_ptr<Entries> Table::build(const DfOpsTensor &keys,
                                      const DfOpsTensor &values) const {
  int64_t count = 0;
  if (kind == DFOPS_TABLE_DENSE) {
    if (keys.rank != 2 || keys.dims[1] != key.width)
      raise(DFOPS_INVALID_ARGUMENT, title, " is dense, and imports rows of ",
            key.width, " as keys, not the shape ", shapeOf(keys));
    count = keys.dims[0];
    requireValues(values, std::array{count, value.width});
  } else {
    count = numElements(getBatchShape(keys));
    requireValues(values, concatShapes(getBatchShape(keys), value.shape));
  }
  Batch newKeys(key, keys, count), newValues(value, values, count);
  std::unique_ptr<Entries> built = createEntries();
  if (kind != DFOPS_TABLE_STATIC) {
    built->importAll(newKeys.get(), newValues.get());
    return built;
  }
  if (count == 0)
    raise(DFOPS_INVALID_ARGUMENT, title,
          " is static, so its keys and values cannot be empty");
  for (int64_t i = 0; i < count; ++i)
    if (!addOnce(*built, newKeys.get()[i], newValues.get()[i]))
      raise(DFOPS_FAILED_PRECONDITION, "the key at position ", i,
            " is repeated with another value, and ", title, " is static");
  return built;
}

void Table::importAll(const DfOpsTensor &keys, const DfOpsTensor &values) {
  // What this holds in the end is freed after the lock is released.
  std::unique_ptr<Entries> built = build(keys, values);
  auto locked = lock.write();
  if (kind != DFOPS_TABLE_STATIC || !entries)
    return entries.swap(built);
  if (int64_t count = numElements(keys) / key.width; count != entries->size())
    raise(DFOPS_FAILED_PRECONDITION, title, " was already initialized with ",
          entries->size(), " keys, not ", count);
}

void Table::load(TextFile &file, const VocabularyFormat &format) {
  if (size() > 0)
    return;
  std::unique_ptr<Entries> built = createEntries();
  readVocabulary(file, format, *built);
  auto locked = lock.write();
  if (!entries)
    entries = std::move(built);
}

State Table::save() {
  State state;
  if (auto locked = lock.read(); entries) {
    auto [keys, values] = entries->exportAll();
    state.add("keys", key.dtype, std::move(keys));
    state.add("values", value.dtype, std::move(values));
  }
  return state;
}

Commit Table::prepareLoad(const State &state) {
  auto get = [&](std::string_view name, const CellType &type) {
    return state.get(name, {type.dtype, DFOPS_UNKNOWN_SIZE, nullptr});
  };
  std::unique_ptr<Entries> built =
      state.empty() ? createFirstEntries()
                    : build(*get("keys", key), *get("values", value));
  return makeCommit([this, built = std::move(built)]() mutable {
    auto locked = lock.write();
    entries.swap(built);
  });
}

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_TABLE>() {
  return ResourceKind::of<Table>("table");
}

DfOpsStatus dfopsTableCreate(DfOpsTask *task, const DfOpsSite *site,
                             int64_t numSettings, const DfOpsValue *values,
                             DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    const int64_t *settings = &values->bits, *key = settings + numSettings,
                  *value = key + 2 + key[1];
    const DfOpsType types[] = {{key[0], key[1], key + 2},
                               {value[0], value[1], value + 2}};
    DfOpsResource spec = {};
    spec.types = types;
    spec.settings = settings;
    results[0].pointer = (new Table(spec, "a table"))->getHandle();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsTableFind(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsTable *table, DfOpsTensor *keys,
                           DfOpsTensor *defaults, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].tensor = Table::from(table).find(*keys, *defaults).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsTableInsert(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTable *table, DfOpsTensor *keys,
                             DfOpsTensor *batch) {
  return guarded(task, site, [&](Call) {
    Table::from(table).insert(*keys, *batch);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsTableRemove(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTable *table, DfOpsTensor *keys) {
  return guarded(task, site, [&](Call) {
    Table::from(table).remove(*keys);
    return DFOPS_OK;
  });
}

int64_t dfopsTableSize(DfOpsTable *table) { return Table::from(table).size(); }

DfOpsStatus dfopsTableExport(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTable *table, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    auto [keys, values] = Table::from(table).exportAll();
    results[0].tensor = keys.release();
    results[1].tensor = values.release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsTableImport(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTable *table, DfOpsTensor *keys,
                             DfOpsTensor *batch) {
  return guarded(task, site, [&](Call) {
    Table::from(table).importAll(*keys, *batch);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsTableLoad(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsTable *table, DfOpsTensor *path,
                           DfOpsTensor *folder, int64_t keyColumn,
                           int64_t valueColumn, int64_t delimiter,
                           int64_t numLines, int64_t offset) {
  return guarded(task, site, [&](Call) {
    TextFile file(Strings(*path)[0],
                  folder ? std::optional(Strings(*folder)[0]) : std::nullopt);
    Table::from(table).load(
        file, {keyColumn, valueColumn, char(delimiter), numLines, offset});
    return DFOPS_OK;
  });
}
