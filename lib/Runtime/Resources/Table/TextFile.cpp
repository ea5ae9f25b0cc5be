//===- TextFile.cpp - The lines of a vocabulary ---------------------------===//

#include "TextFile.h"

#include "../../Support/Failure.h"

#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace dfops::runtime;
namespace fs = std::filesystem;

static DfOpsStatus toStatus(int error) {
  switch (error) {
  case ENOENT:
    return DFOPS_NOT_FOUND;
  case EACCES:
  case EPERM:
    return DFOPS_PERMISSION_DENIED;
  case ENAMETOOLONG:
    return DFOPS_INVALID_ARGUMENT;
  case EMFILE:
  case ENFILE:
  case ENOMEM:
    return DFOPS_RESOURCE_EXHAUSTED;
  case ENOTDIR:
    return DFOPS_FAILED_PRECONDITION;
  default:
    return DFOPS_UNKNOWN;
  }
}

[[noreturn]] static void failToRead(std::string_view name, int error) {
  raise(toStatus(error), "cannot read ", name, ": ",
        std::generic_category().message(error));
}

static bool isInside(const fs::path &resolved, const fs::path &folder) {
  std::error_code error;
  fs::path root = fs::canonical(folder, error);
  return !error && std::ranges::mismatch(root, resolved).in1 == root.end();
}

TextFile::TextFile(std::string_view path,
                   std::optional<std::string_view> folder)
    : name(dfops::runtime::quoted(path)) {
  if (path.empty() || path.find('\0') != std::string_view::npos)
    raise(DFOPS_INVALID_ARGUMENT, name, " is not the name of a file");
  std::error_code error, ignored;
  fs::path resolved = fs::canonical(path, error);
  // The error does not tell whether a file outside the folder exists.
  if (error)
    resolved = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  if (folder && !isInside(resolved, *folder))
    raise(DFOPS_PERMISSION_DENIED, "cannot read ", name,
          ", which is outside the folder ", dfops::runtime::quoted(*folder));
  if (error)
    failToRead(name, error.value());

  // Merely to open a device may act on it, so this asks before and after.
  struct stat status = {};
  auto requireRegular = [&](int failed) {
    if (failed || !S_ISREG(status.st_mode))
      raise(DFOPS_FAILED_PRECONDITION, "cannot read ", name,
            ", which is not a regular file");
  };
  requireRegular(lstat(resolved.c_str(), &status));
  int descriptor = open(resolved.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY |
                                              O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0)
    failToRead(name, errno);
  file.reset(fdopen(descriptor, "r"));
  if (!file) {
    close(descriptor);
    throw std::bad_alloc();
  }
  requireRegular(fstat(descriptor, &status));
}

TextFile::~TextFile() { std::free(line); }

std::optional<std::string_view> TextFile::readLine() {
  ssize_t size = getline(&line, &capacity, file.get());
  if (std::ferror(file.get()) || (size < 0 && !std::feof(file.get())))
    failToRead(name, errno);
  if (size < 0)
    return std::nullopt;
  std::string_view text(line, size);
  if (text == "\r")
    return std::nullopt;
  text.remove_suffix(text.ends_with('\n'));
  text.remove_suffix(text.ends_with('\r'));
  return text;
}
