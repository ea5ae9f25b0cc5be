//===- Writer.h - Replacing a bundle atomically ---------------------------===//

#ifndef DFOPS_LIB_RUNTIME_BUNDLE_WRITER_H
#define DFOPS_LIB_RUNTIME_BUNDLE_WRITER_H

#include "Reader.h"

namespace dfops::runtime {

/// Until `commit` has replaced it, the bundle of that prefix stays whole,
/// wherever the process dies.
class BundleWriter {
public:
  explicit BundleWriter(const std::string &prefix);
  BundleWriter(const BundleWriter &) = delete;
  /// Removes what was not committed.
  ~BundleWriter();

  bool has(std::string_view key) const { return index.entries.contains(key); }
  void add(const std::string &key, int64_t dtype, const DfOpsTensor &tensor);
  /// Of any element type, and in the slices that it has.
  void copy(const std::string &key, const BundleReader &source);
  void commit();

private:
  void appendStrings(const DfOpsTensor &tensor, Checksum &checksum);
  void moveIntoPlace(const std::string &from, const std::string &to) const;
  void writeIndex(const std::string &path, int64_t numShards);
  void removeShards(int64_t numShards) const;

  const std::string prefix, newData = prefix + ".data.partial",
                            newIndex = prefix + ".index.partial",
                            interimIndex = prefix + ".index.interim";
  FolderLock folder{prefix, FolderLock::Use::Write};
  File data = File::create(newData);
  Index index;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_BUNDLE_WRITER_H
