//===- Index.h - The table of contents of a bundle ------------------------===//
//
// TensorFlow's tensor bundle is PREFIX.index, a LevelDB table from each key to
// a `BundleEntryProto`, and PREFIX.data-00000-of-0000N, which have the
// elements. Those of strings are a varint for each length, a checksum of the
// lengths, and the bytes.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_BUNDLE_INDEX_H
#define DFOPS_LIB_RUNTIME_BUNDLE_INDEX_H

#include "File.h"
#include "Slices.h"

#include <map>

namespace dfops::runtime {

struct IndexEntry {
  /// The `DfOpsDType`, unless DfOps has none such.
  std::optional<int64_t> getDType() const;
  void setDType(int64_t dtype);

  int32_t tensorFlowType = 0;
  std::vector<int64_t> shape;
  int64_t shard = 0, offset = 0, size = 0;
  uint32_t checksum = 0;
  /// If there are any, each has an entry of its own with the bytes.
  std::vector<Slice> slices;
};

struct Index {
  static Index read(const File &file);
  void write(File &file) const;

  int64_t numShards = 1;
  std::map<std::string, IndexEntry, std::less<>> entries;
};

inline std::string getIndexPath(const std::string &prefix) {
  return prefix + ".index";
}
std::string getShardPath(const std::string &prefix, int64_t shard,
                         int64_t numShards);

/// CRC-32C, in the masked form that a bundle stores.
class Checksum {
public:
  void add(std::string_view bytes);
  void addWord(uint32_t word) {
    add({reinterpret_cast<const char *>(&word), sizeof word});
  }
  /// The length of a string counts as four bytes if it fits them.
  void addLength(uint64_t length) {
    add({reinterpret_cast<const char *>(&length),
         length <= UINT32_MAX ? sizeof(uint32_t) : sizeof length});
  }
  uint32_t get() const { return std::rotr(crc, 15) + 0xa282ead8; }

private:
  uint32_t crc = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_BUNDLE_INDEX_H
