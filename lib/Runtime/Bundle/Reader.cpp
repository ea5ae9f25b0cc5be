//===- Reader.cpp - The tensors of a bundle -------------------------------===//

#include "Reader.h"

#include "../Support/Failure.h"
#include "../Tensor/Strings.h"

#include <cstring>
#include <protozero/varint.hpp>
#include <set>

using namespace dfops::runtime;

BundleReader::BundleReader(const std::string &prefix, const std::string &folder)
    : indexPath(getIndexPath(prefix)) {
  FolderLock noWriter(prefix, FolderLock::Use::Read);
  index = Index::read(File::openToRead(indexPath, folder));
  std::map<int64_t, int64_t> bytesUsed;
  for (const auto &[key, entry] : index.entries) {
    verifySizes(key, entry);
    if (!entry.slices.empty())
      continue;
    if (!shards.contains(entry.shard))
      shards.emplace(
          entry.shard,
          File::openToRead(getShardPath(prefix, entry.shard, index.numShards),
                           folder));
    const File &shard = getShard(entry);
    if (entry.size > shard.getSize() - entry.offset)
      raiseDamaged(shard.getPath(), "it ends before " + quoted(key) + " does");
    if ((bytesUsed[entry.shard] += entry.size) > shard.getSize())
      raiseDamaged(indexPath, "its tensors overlap");
  }
}

const IndexEntry *BundleReader::find(std::string_view key) const {
  auto found = index.entries.find(key);
  return found == index.entries.end() ? nullptr : &found->second;
}

void BundleReader::verifySizes(const std::string &key,
                               const IndexEntry &entry) const {
  auto require = [&](bool holds) {
    if (!holds)
      raiseDamaged(indexPath, quoted(key) + " does not fill its shape");
  };
  int64_t count = numElements(entry.shape);
  if (std::optional<int64_t> dtype = entry.getDType();
      dtype && entry.slices.empty())
    return require(dtype == DFOPS_STRING
                       ? entry.size >= count
                       : entry.size == count * dfopsElementSize(*dtype));
  std::set<const IndexEntry *> pieces;
  for (const Slice &slice : entry.slices) {
    const IndexEntry *piece = find(getSliceKey(key, slice));
    require(piece && piece->slices.empty() && pieces.insert(piece).second &&
            piece->tensorFlowType == entry.tensorFlowType &&
            getSliceShape(slice, entry.shape) == piece->shape &&
            (count -= numElements(piece->shape)) >= 0);
  }
  require(entry.slices.empty() || count == 0);
}

void BundleReader::requireChecksum(const std::string &key, Checksum found,
                                   uint32_t stored) const {
  if (found.get() != stored)
    raiseDamaged(getShard(*find(key)).getPath(),
                 "the checksum of " + quoted(key) + " is wrong");
}

TensorRef BundleReader::readStrings(const std::string &key) const {
  const IndexEntry &entry = *find(key);
  auto raiseMalformed = [&] {
    raiseDamaged(getShard(entry).getPath(),
                 "the lengths of the strings of " + quoted(key) + " are wrong");
  };
  std::string stored(entry.size, '\0');
  getShard(entry).read(entry.offset, entry.size, stored.data());
  const char *next = stored.data(), *end = next + stored.size();
  std::vector<uint64_t> lengths(numElements(entry.shape));
  Checksum checksum;
  uint64_t total = 0;
  try {
    for (uint64_t &length : lengths) {
      checksum.addLength(length = protozero::decode_varint(&next, end));
      if (length > stored.size() || (total += length) > stored.size())
        raiseMalformed();
    }
  } catch (const protozero::exception &) {
    raiseMalformed();
  }
  if (entry.size > 0) {
    uint32_t ofLengths = 0;
    if (uint64_t(end - next) != sizeof ofLengths + total)
      raiseMalformed();
    std::memcpy(&ofLengths, next, sizeof ofLengths);
    requireChecksum(key, checksum, ofLengths);
    checksum.add({next, end});
    next += sizeof ofLengths;
  }
  requireChecksum(key, checksum, entry.checksum);
  return makeStrings(entry.shape, total, [&](int64_t i) {
    return std::string_view(std::exchange(next, next + lengths[i]), lengths[i]);
  });
}

TensorRef BundleReader::readWhole(const std::string &key, int64_t dtype) const {
  if (dtype == DFOPS_STRING)
    return readStrings(key);
  const IndexEntry &entry = *find(key);
  TensorRef tensor = allocateTensor(dfopsElementSize(dtype), entry.shape);
  getShard(entry).read(entry.offset, entry.size, tensor->data);
  Checksum checksum;
  checksum.add({bytesOf(*tensor), size_t(entry.size)});
  requireChecksum(key, checksum, entry.checksum);
  if (dtype == DFOPS_BOOL)
    for (uint8_t &flag : elementsOf<uint8_t>(*tensor))
      flag = flag != 0;
  return freeze(std::move(tensor));
}

TensorRef BundleReader::read(const std::string &key) const {
  const IndexEntry &entry = *find(key);
  std::optional<int64_t> dtype = entry.getDType();
  if (!dtype)
    raise(DFOPS_INVALID_ARGUMENT, quoted(key), " in ", indexPath,
          " has an element type that DfOps lacks");
  if (entry.slices.empty())
    return readWhole(key, *dtype);
  std::vector<Piece> pieces;
  pieces.reserve(entry.slices.size());
  for (const Slice &slice : entry.slices)
    pieces.push_back({slice, readWhole(getSliceKey(key, slice), *dtype)});
  return joinPieces(entry.shape, pieces);
}

void BundleReader::verify(const std::string &key) const {
  const IndexEntry &entry = *find(key);
  for (const Slice &slice : entry.slices)
    verify(getSliceKey(key, slice));
  // A variant's checksum is not that of its bytes, and DfOps reads none.
  constexpr int32_t kVariant = 21;
  if (!entry.slices.empty() || entry.tensorFlowType == kVariant)
    return;
  if (entry.getDType() == DFOPS_STRING)
    return void(readStrings(key));
  Checksum checksum;
  getShard(entry).readInBlocks(
      entry.offset, entry.size,
      [&](std::string_view bytes) { checksum.add(bytes); });
  requireChecksum(key, checksum, entry.checksum);
}
