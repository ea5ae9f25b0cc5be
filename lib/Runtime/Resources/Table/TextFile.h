//===- TextFile.h - The lines of a vocabulary -----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_TABLE_TEXTFILE_H
#define DFOPS_LIB_RUNTIME_RESOURCES_TABLE_TEXTFILE_H

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace dfops::runtime {

/// Reads a regular file. Both functions throw a `Failure` that names it.
class TextFile {
public:
  /// With a `folder`, the file must really be inside it.
  TextFile(std::string_view path, std::optional<std::string_view> folder);
  TextFile(const TextFile &) = delete;
  ~TextFile();

  /// The next line without its end, valid until the next call.
  std::optional<std::string_view> readLine();

  /// The path in quotes.
  const std::string name;

private:
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file{nullptr, std::fclose};
  char *line = nullptr;
  size_t capacity = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_TABLE_TEXTFILE_H
