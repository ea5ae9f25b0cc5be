//===- File.h - Files, whose errors name them -----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_BUNDLE_FILE_H
#define DFOPS_LIB_RUNTIME_BUNDLE_FILE_H

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

namespace dfops::runtime {

/// Throws what `errno` says of the file.
[[noreturn]] void raiseFileError(std::string_view verb, std::string_view path);
/// Throws `data_loss`.
[[noreturn]] void raiseDamaged(std::string_view path, std::string_view problem);

class File {
public:
  /// A regular file. Unless `folder` is empty, no link may lead out of that.
  static File openToRead(std::string path, const std::string &folder);
  /// Replaces the name, and leaves alone the file that had it.
  static File create(std::string path);

  const std::string &getPath() const { return path; }
  int64_t getSize() const { return size; }
  /// Any number of threads may read at once.
  void read(int64_t offset, int64_t count, void *bytes) const;
  template <typename Visit>
  void readInBlocks(int64_t offset, int64_t count, Visit visit) const {
    constexpr int64_t kBlockBytes = 1 << 20;
    std::string block;
    for (int64_t done = 0; done < count; done += kBlockBytes) {
      block.resize(std::min(kBlockBytes, count - done));
      read(offset + done, std::ssize(block), block.data());
      visit(block);
    }
  }
  void append(std::string_view bytes);
  /// Returns when all that was appended is on the disk.
  void sync();

private:
  struct Close {
    void operator()(FILE *file) const { std::fclose(file); }
  };

  File(std::string path, int descriptor, const char *mode);

  std::string path;
  std::unique_ptr<FILE, Close> stream;
  int64_t size = 0;
};

/// Keeps the readers and writers of a folder's checkpoints apart, in all
/// processes, where the file system has locks.
class FolderLock {
public:
  enum class Use : uint8_t { Read, Write };

  FolderLock(const std::string &prefix, Use use);
  FolderLock(const FolderLock &) = delete;
  ~FolderLock();

  /// Returns when the folder's names are on the disk.
  void sync() const;

private:
  std::string folder;
  int descriptor;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_BUNDLE_FILE_H
