//===- File.cpp - Files, whose errors name them ---------------------------===//

#include "File.h"

#include "../Support/Failure.h"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace dfops::runtime;

namespace fs = std::filesystem;

static DfOpsStatus toStatus(int number) {
  switch (number) {
  case ENOENT:
  case ENOTDIR:
    return DFOPS_NOT_FOUND;
  case EACCES:
  case EPERM:
  case EROFS:
    return DFOPS_PERMISSION_DENIED;
  case ENOSPC:
  case EDQUOT:
  case EFBIG:
  case EMFILE:
  case ENOMEM:
    return DFOPS_RESOURCE_EXHAUSTED;
  default:
    return DFOPS_FAILED_PRECONDITION;
  }
}

void dfops::runtime::raiseFileError(std::string_view verb,
                                    std::string_view path) {
  int number = errno;
  raise(toStatus(number), "cannot ", verb, " ", path, ": ",
        std::generic_category().message(number));
}

void dfops::runtime::raiseDamaged(std::string_view path,
                                  std::string_view problem) {
  raise(DFOPS_DATA_LOSS, path, " is damaged: ", problem);
}

File::File(std::string name, int descriptor, const char *mode)
    : path(std::move(name)),
      stream(descriptor < 0 ? nullptr : fdopen(descriptor, mode)) {
  if (!stream)
    raiseFileError("open", path);
}

File File::openToRead(std::string path, const std::string &folder) {
  if (std::error_code missing; !folder.empty()) {
    fs::path real = fs::canonical(path, missing);
    if (!missing &&
        *real.lexically_relative(fs::canonical(folder, missing)).begin() ==
            "..")
      raise(DFOPS_PERMISSION_DENIED, path, " is a link that leads out of ",
            folder, "; copy the model with its links resolved (cp -rL)");
  }
  // Opening a pipe must not wait for a writer.
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  File file(std::move(path), descriptor, "r");
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    raise(DFOPS_FAILED_PRECONDITION, file.path, " is not a regular file");
  file.size = status.st_size;
  return file;
}

File File::create(std::string path) {
  unlink(path.c_str());
  int descriptor =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return {std::move(path), descriptor, "w"};
}

void File::read(int64_t offset, int64_t count, void *bytes) const {
  for (int64_t done = 0; done < count;) {
    ssize_t got = pread(fileno(stream.get()), static_cast<char *>(bytes) + done,
                        count - done, offset + done);
    if (got == 0)
      raiseDamaged(path, "it is truncated");
    if (got < 0 && errno != EINTR)
      raiseFileError("read", path);
    done += std::max<ssize_t>(got, 0);
  }
}

void File::append(std::string_view bytes) {
  if (!bytes.empty() &&
      std::fwrite(bytes.data(), bytes.size(), 1, stream.get()) != 1)
    raiseFileError("write", path);
  size += std::ssize(bytes);
}

void File::sync() {
  if (std::fflush(stream.get()) != 0 || fsync(fileno(stream.get())) != 0)
    raiseFileError("write", path);
}

FolderLock::FolderLock(const std::string &prefix, Use use)
    : folder(fs::path(prefix).parent_path()) {
  if (folder.empty())
    folder = ".";
  if (std::error_code failure; use == Use::Write &&
                               !fs::create_directories(folder, failure) &&
                               failure) {
    errno = failure.value();
    raiseFileError("create", folder);
  }
  descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A reader reports the file that it cannot open.
  if (descriptor < 0 && use == Use::Write)
    raiseFileError("open", folder);
  while (descriptor >= 0 &&
         flock(descriptor, use == Use::Write ? LOCK_EX : LOCK_SH) != 0 &&
         errno == EINTR) {
  }
}

FolderLock::~FolderLock() {
  if (descriptor < 0)
    return;
  // Closing alone would leave the lock to a child that was forked meanwhile.
  flock(descriptor, LOCK_UN);
  close(descriptor);
}

void FolderLock::sync() const {
  if (fsync(descriptor) != 0 && errno != EINVAL)
    raiseFileError("write", folder);
}
