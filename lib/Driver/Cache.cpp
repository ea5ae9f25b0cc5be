//===- Cache.cpp - Compiled code that outlives a process ------------------===//
//
// A file is a digest of its key and the rest, and then each object file after
// its size. It appears whole, by a rename, so processes need no lock.
//
//===----------------------------------------------------------------------===//

#include "Cache.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlir;
using namespace mlir::dfops;
namespace fs = llvm::sys::fs;

static constexpr uint64_t kMostBytes = uint64_t(512) << 20;
static constexpr size_t kMostFiles = 1000;
static constexpr size_t kDigestLength = 64;

namespace {
class Digest : public llvm::raw_ostream {
public:
  ~Digest() override { flush(); }

  std::string finish() {
    flush();
    return llvm::toHex(hasher.final(), /*LowerCase=*/true);
  }

private:
  void write_impl(const char *bytes, size_t size) override {
    hasher.update(StringRef(bytes, size));
    position += size;
  }
  uint64_t current_pos() const override { return position; }

  llvm::BLAKE3 hasher;
  uint64_t position = 0;
};
} // namespace

static StringRef findBuildId(const dl_phdr_info &file) {
  for (const auto &segment : ArrayRef(file.dlpi_phdr, file.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE)
      continue;
    const auto *notes =
        reinterpret_cast<const char *>(file.dlpi_addr + segment.p_vaddr);
    uint64_t alignment = std::max<uint64_t>(segment.p_align, 4);
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      const auto *note = reinterpret_cast<const ElfW(Nhdr) *>(notes + at);
      at = llvm::alignTo(at + sizeof(*note) + note->n_namesz, alignment);
      if (note->n_type == NT_GNU_BUILD_ID)
        return {notes + at, note->n_descsz};
      at = llvm::alignTo(at + note->n_descsz, alignment);
    }
  }
  return "";
}

/// Of the loaded file that holds the address, which an upgrade on disk does not
/// change.
static StringRef findBuildId(const void *address) {
  using Search = std::pair<uintptr_t, StringRef>;
  Search search(reinterpret_cast<uintptr_t>(address), "");
  auto visit = [](dl_phdr_info *file, size_t, void *context) -> int {
    auto &[address, id] = *static_cast<Search *>(context);
    for (const auto &segment : ArrayRef(file->dlpi_phdr, file->dlpi_phnum))
      if (segment.p_type == PT_LOAD &&
          address - file->dlpi_addr - segment.p_vaddr < segment.p_memsz)
        id = findBuildId(*file);
    return !id.empty();
  };
  dl_iterate_phdr(visit, &search);
  return search.second;
}

/// Empty if it cannot be made, or another user could put code there.
static std::string openFolder() {
  SmallString<0> path;
  if (!llvm::sys::path::cache_directory(path) ||
      !llvm::sys::path::is_absolute(path))
    return "";
  llvm::sys::path::append(path, "dfops");
  fs::file_status status;
  if (fs::create_directories(path, /*IgnoreExisting=*/true, fs::owner_all) ||
      fs::status(path, status) || status.getUser() != geteuid() ||
      (status.permissions() & (fs::group_write | fs::others_write)))
    return "";
  return std::string(path);
}

std::optional<CacheEntry> CacheEntry::find(ModuleOp module,
                                           const LoweringOptions &lowering,
                                           bool optimize) {
  std::string folder = openFolder();
  if (folder.empty())
    return std::nullopt;
  Digest key;
  // DfOps, MLIR and LLVM.
  for (const void *code : {reinterpret_cast<const void *>(&openFolder),
                           reinterpret_cast<const void *>(&writeBytecodeToFile),
                           reinterpret_cast<const void *>(&llvm::nulls)}) {
    StringRef id = findBuildId(code);
    if (id.empty())
      return std::nullopt;
    key << id;
  }
  key << describeHostCpu() << '\0' << lowering.defaultDevice << '\0' << optimize
      << lowering.observe << lowering.gpu.emulated << lowering.gpu.cubins
      << lowering.forHost;
  if (fs::file_status status; !fs::status(findLibdevice(), status))
    key << status.getSize() << ' '
        << status.getLastModificationTime().time_since_epoch().count();
  // With its locations, which run-time errors show.
  if (failed(writeBytecodeToFile(module, key)))
    return std::nullopt;
  return CacheEntry(folder, key.finish());
}

std::optional<HostCode> CacheEntry::load() const {
  std::string path = getPath();
  fs::file_status status;
  if (fs::status(path, status) || !fs::is_regular_file(status) ||
      status.getUser() != geteuid() || status.getSize() > kMostBytes)
    return std::nullopt;
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false,
                                          /*IsVolatile=*/true);
  if (!file)
    return std::nullopt;
  StringRef contents = (*file)->getBuffer(),
            objects = contents.substr(kDigestLength);
  Digest digest;
  digest << key << objects;
  if (!contents.starts_with(digest.finish()))
    return std::nullopt;
  HostCode code;
  while (objects.size() >= sizeof(uint64_t)) {
    uint64_t size = llvm::support::endian::read64le(objects.data());
    objects = objects.drop_front(sizeof(size));
    code.emplace_back(objects.take_front(size));
    objects = objects.substr(size);
  }
  utimensat(AT_FDCWD, path.c_str(), /*now*/ nullptr, 0);
  return code;
}

void CacheEntry::store(const HostCode &code) const {
  std::string objects;
  llvm::raw_string_ostream stream(objects);
  for (const std::string &object : code) {
    llvm::support::endian::write<uint64_t>(stream, object.size(),
                                           llvm::endianness::little);
    stream << object;
  }
  // `llvm::writeToOutput` would install signal handlers in the host.
  int descriptor = -1;
  SmallString<0> temporary;
  if (objects.size() > kMostBytes / 2 ||
      fs::createUniqueFile(folder + "/%%%%%%%%%%%%.code", descriptor, temporary,
                           fs::OF_None, fs::owner_read | fs::owner_write))
    return;
  Digest digest;
  digest << key << objects;
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  file << digest.finish() << objects;
  file.close();
  if (file.has_error() || fs::rename(temporary, getPath()))
    (void)fs::remove(temporary);
  file.clear_error();
  evict();
}

/// `llvm::pruneCache` ends the process if the folder goes away under it.
void CacheEntry::evict() const {
  std::vector<std::tuple<llvm::sys::TimePoint<>, uint64_t, std::string>> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (auto status = entry->status();
        status && StringRef(entry->path()).ends_with(".code"))
      files.emplace_back(status->getLastModificationTime(), status->getSize(),
                         entry->path());
  llvm::sort(files, std::greater());
  uint64_t total = 0;
  for (auto [number, file] : llvm::enumerate(files))
    if ((total += std::get<1>(file)) > kMostBytes || number >= kMostFiles)
      (void)fs::remove(std::get<2>(file));
}
