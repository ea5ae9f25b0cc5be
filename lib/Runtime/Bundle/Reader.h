//===- Reader.h - The tensors of a bundle ---------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_BUNDLE_READER_H
#define DFOPS_LIB_RUNTIME_BUNDLE_READER_H

#include "Index.h"

namespace dfops::runtime {

/// It keeps its files open, so a later save to the same prefix changes nothing
/// that it reads. Every size is checked against the files before it is used.
class BundleReader {
public:
  /// Unless `folder` is empty, no link may lead out of that.
  BundleReader(const std::string &prefix, const std::string &folder);

  const std::string &getPath() const { return indexPath; }
  const Index &getIndex() const { return index; }
  const IndexEntry *find(std::string_view key) const;
  const File &getShard(const IndexEntry &entry) const {
    return shards.at(entry.shard);
  }

  /// A frozen tensor, whose checksum is right. The key must exist.
  TensorRef read(const std::string &key) const;
  /// Checks as `read` does, with little memory.
  void verify(const std::string &key) const;

private:
  void verifySizes(const std::string &key, const IndexEntry &entry) const;
  TensorRef readWhole(const std::string &key, int64_t dtype) const;
  TensorRef readStrings(const std::string &key) const;
  void requireChecksum(const std::string &key, Checksum found,
                       uint32_t stored) const;

  std::string indexPath;
  Index index;
  std::map<int64_t, File> shards;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_BUNDLE_READER_H
