//===- DenseEntries.cpp - Dense tables ------------------------------------===//
//
// TensorFlow takes the exported buckets of a dense table as they lie, so each
// key gets the bucket that TensorFlow's hash and probing look in. A bucket only
// points to its entry, and costs no memory until its page is used.
//
//===----------------------------------------------------------------------===//

#include "../../Tensor/Text/Text.h"
#include "Entries.h"

#include <bit>

using namespace dfops::runtime;

namespace {

/// For each bucket, the position of its entry.
class Buckets {
public:
  explicit Buckets(int64_t count) : count(count) {}

  int64_t size() const { return count; }
  int64_t operator[](int64_t i) const { return (words ? words[i] : 0) - 1; }
  void allocate() {
    if (!words)
      words.reset(static_cast<int64_t *>(std::calloc(count, sizeof(int64_t))));
    if (!words)
      throw std::bad_alloc();
  }
  void set(int64_t i, int64_t entry) { words[i] = entry + 1; }

private:
  struct Free {
    void operator()(int64_t *memory) const { std::free(memory); }
  };
  int64_t count;
  std::unique_ptr<int64_t[], Free> words;
};

/// A removed key stays in its bucket as the deleted key.
class DenseEntries final : public Entries {
public:
  DenseEntries(const CellType &key, const CellType &value,
               const DenseSettings &settings)
      : Entries(key, value), settings(settings), buckets(settings.numBuckets) {}

  int64_t size() const override { return numLive; }
  int64_t find(std::string_view key) const override {
    Place place = probe(key);
    return place.isFound ? buckets[place.bucket] : kAbsent;
  }
  void insert(CellViews newKeys, CellViews newValues) override;
  void remove(std::string_view key) override {
    if (int64_t entry = find(key); entry != kAbsent)
      markDeleted(entry);
  }
  bool isAsNew() const override {
    return keys.size() == 0 && buckets.size() == settings.numBuckets;
  }
  std::pair<TensorRef, TensorRef> exportAll() const override {
    return {stack(keys, settings.emptyKey),
            stack(values, values.type.getBlank())};
  }
  void importAll(CellViews newKeys, CellViews newValues) override;

private:
  /// The bucket of a key, or else the first that it could take, if any.
  struct Place {
    int64_t bucket;
    bool isFound;
  };

  uint64_t hash(std::string_view key) const;
  Place probe(std::string_view key) const;
  bool isLive(int64_t entry) const {
    return entry != kAbsent && keys[entry] != settings.deletedKey;
  }
  void markDeleted(int64_t entry) {
    keys.set(entry, settings.deletedKey);
    --numLive;
  }
  void put(std::string_view key, std::string_view value);
  void makeRoom(int64_t numMore);
  void rebuild(int64_t numBuckets);
  int64_t getBucketsFor(int64_t numKeys, int64_t least) const;
  TensorRef stack(const Cells &cells, std::string_view ofEmpty) const;

  const DenseSettings &settings;
  Buckets buckets;
  int64_t numLive = 0;
};

} // namespace

uint64_t DenseEntries::hash(std::string_view key) const {
  auto hashNext = [&]() -> uint64_t {
    std::string_view element = keys.type.unpack(key);
    auto read = [&](auto number) {
      std::memcpy(&number, element.begin(), sizeof number);
      return int64_t{number};
    };
    if (keys.type.holdsStrings())
      return hashMurmur(element);
    return element.size() == sizeof(int32_t) ? read(int32_t())
                                             : read(int64_t());
  };
  if (keys.type.width == 1)
    return hashNext();
  uint64_t all = 0;
  for (int64_t i = 0; i < keys.type.width; ++i)
    all ^= hashNext() + 0x9e3779b97f4a7800 + (all << 10) + (all >> 4);
  return all;
}

DenseEntries::Place DenseEntries::probe(std::string_view key) const {
  int64_t vacant = kAbsent;
  uint64_t position = hash(key);
  // Steps of 1, 2, 3 and so on reach each of a power of two of buckets.
  for (int64_t step = 1; step <= buckets.size(); position += step++) {
    auto bucket = int64_t(position & (buckets.size() - 1));
    int64_t entry = buckets[bucket];
    if (entry != kAbsent && keys[entry] == key)
      return {bucket, true};
    if (vacant == kAbsent && !isLive(entry))
      vacant = bucket;
    if (entry == kAbsent)
      break;
  }
  return {vacant, false};
}

void DenseEntries::put(std::string_view key, std::string_view value) {
  auto [bucket, isFound] = probe(key);
  if (int64_t entry = buckets[bucket]; entry == kAbsent) {
    buckets.set(bucket, append(key, value));
  } else {
    values.set(entry, value);
    keys.set(entry, key);
  }
  numLive += !isFound;
}

int64_t DenseEntries::getBucketsFor(int64_t numKeys, int64_t least) const {
  // In single precision, so that it grows when TensorFlow's does.
  while (float(numKeys) > float(least) * settings.maxLoadFactor ||
         numKeys > least)
    if ((least *= 2) > kMaxTensorBytes)
      throw std::bad_alloc();
  return least;
}

void DenseEntries::rebuild(int64_t numBuckets) {
  DenseEntries fresh(keys.type, values.type, settings);
  fresh.buckets = Buckets(numBuckets);
  fresh.buckets.allocate();
  for (int64_t i = 0; i < buckets.size(); ++i)
    if (int64_t entry = buckets[i]; isLive(entry))
      fresh.put(keys[entry], values[entry]);
  keys.swap(fresh.keys);
  values.swap(fresh.values);
  std::swap(buckets, fresh.buckets);
  numLive = fresh.numLive;
}

void DenseEntries::makeRoom(int64_t numMore) {
  int64_t wanted = getBucketsFor(numLive + numMore, buckets.size());
  // Deleted keys must not use up the empty buckets, at which a probe ends.
  bool isClogged = double(keys.size() + numMore) >
                   double(wanted) * (1 + settings.maxLoadFactor) / 2;
  if (wanted != buckets.size() || isClogged)
    rebuild(wanted);
  buckets.allocate();
}

void DenseEntries::insert(CellViews newKeys, CellViews newValues) {
  makeRoom(std::ssize(newKeys));
  for (size_t i = 0; i < newKeys.size(); ++i)
    put(newKeys[i], newValues[i]);
}

void DenseEntries::importAll(CellViews newKeys, CellViews newValues) {
  int64_t count = std::ssize(newKeys);
  buckets = Buckets(int64_t(std::bit_ceil(std::max<size_t>(count, 4))));
  buckets.allocate();
  for (int64_t i = 0; i < count; ++i) {
    if (newKeys[i] == settings.emptyKey)
      continue;
    buckets.set(i, append(newKeys[i], newValues[i]));
    numLive += isLive(buckets[i]);
  }
  for (int64_t entry = 0; entry < keys.size(); ++entry) {
    int64_t found = isLive(entry) ? find(keys[entry]) : entry;
    // The rows need not come from an export, and may then lie anywhere.
    if (found == kAbsent)
      return rebuild(buckets.size());
    // TensorFlow may hold a key twice, and then sees the first.
    if (found != entry)
      markDeleted(entry);
  }
}

TensorRef DenseEntries::stack(const Cells &cells,
                              std::string_view ofEmpty) const {
  std::vector<std::string_view> views(buckets.size(), ofEmpty);
  for (int64_t i = 0; i < buckets.size(); ++i)
    if (buckets[i] != kAbsent)
      views[i] = cells[buckets[i]];
  const int64_t dims[] = {buckets.size(), cells.type.width};
  return cells.type.stack(dims, views);
}

std::unique_ptr<Entries>
dfops::runtime::createDenseEntries(const CellType &key, const CellType &value,
                                   const DenseSettings &settings) {
  return std::make_unique<DenseEntries>(key, value, settings);
}
