//===- Writer.cpp - Replacing a bundle atomically -------------------------===//
//
// Renaming the index is the one atomic step, so the new data must not take the
// name that the old index refers to. That name has the number of shards in it.
// So a bundle of one shard is first replaced by one that claims two, and that
// by one with the usual name again.
//
//===----------------------------------------------------------------------===//

#include "Writer.h"

#include "../Support/Failure.h"
#include "../Tensor/Strings.h"

#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <unistd.h>

using namespace dfops::runtime;

BundleWriter::BundleWriter(const std::string &prefix) : prefix(prefix) {}

BundleWriter::~BundleWriter() {
  unlink(newData.c_str());
  unlink(newIndex.c_str());
  unlink(interimIndex.c_str());
}

void BundleWriter::appendStrings(const DfOpsTensor &tensor,
                                 Checksum &checksum) {
  Strings strings(tensor);
  std::string header;
  for (int64_t i = 0; i < strings.size(); ++i) {
    protozero::add_varint_to_buffer(&header, strings[i].size());
    checksum.addLength(strings[i].size());
  }
  uint32_t ofLengths = checksum.get();
  checksum.addWord(ofLengths);
  data.append(header.append(reinterpret_cast<const char *>(&ofLengths),
                            sizeof ofLengths));
  for (int64_t i = 0; i < strings.size(); ++i) {
    checksum.add(strings[i]);
    data.append(strings[i]);
  }
}

void BundleWriter::add(const std::string &key, int64_t dtype,
                       const DfOpsTensor &tensor) {
  IndexEntry entry;
  entry.setDType(dtype);
  entry.shape.assign(tensor.dims, tensor.dims + tensor.rank);
  entry.offset = data.getSize();
  toHost(tensor);
  Checksum checksum;
  if (dtype == DFOPS_STRING) {
    appendStrings(tensor, checksum);
  } else {
    std::string_view bytes(bytesOf(tensor),
                           numElements(tensor) * tensor.elementSize);
    checksum.add(bytes);
    data.append(bytes);
  }
  entry.size = data.getSize() - entry.offset;
  entry.checksum = checksum.get();
  if (!index.entries.emplace(key, std::move(entry)).second)
    raise(DFOPS_INVALID_ARGUMENT, "two resources have the key ", quoted(key));
}

void BundleWriter::copy(const std::string &key, const BundleReader &source) {
  const IndexEntry &original = *source.find(key);
  IndexEntry &entry = index.entries[key] = original;
  for (const Slice &slice : original.slices)
    copy(getSliceKey(key, slice), source);
  if (!original.slices.empty())
    return;
  source.verify(key);
  entry.offset = data.getSize();
  source.getShard(original).readInBlocks(
      original.offset, original.size,
      [&](std::string_view bytes) { data.append(bytes); });
}

void BundleWriter::moveIntoPlace(const std::string &from,
                                 const std::string &to) const {
  if (std::rename(from.c_str(), to.c_str()) != 0)
    raiseFileError("write", to);
  folder.sync();
}

void BundleWriter::writeIndex(const std::string &path, int64_t numShards) {
  index.numShards = numShards;
  File file = File::create(path);
  index.write(file);
  file.sync();
}

void BundleWriter::removeShards(int64_t numShards) const {
  for (int64_t shard = 0;
       shard < numShards &&
       unlink(getShardPath(prefix, shard, numShards).c_str()) == 0;
       ++shard) {
  }
}

/// Zero if there is no bundle to keep whole.
static int64_t countShards(const std::string &prefix) {
  try {
    return Index::read(File::openToRead(getIndexPath(prefix), "")).numShards;
  } catch (const Failure &failure) {
    if (failure.code == DFOPS_NOT_FOUND || failure.code == DFOPS_DATA_LOSS)
      return 0;
    throw;
  }
}

void BundleWriter::commit() {
  // All that can fill the disk comes before the first rename.
  data.sync();
  writeIndex(newIndex, 1);
  int64_t numOld = countShards(prefix);
  std::string usual = getShardPath(prefix, 0, 1);
  if (numOld == 1) {
    std::string interim = getShardPath(prefix, 0, 2);
    writeIndex(interimIndex, 2);
    moveIntoPlace(newData, interim);
    moveIntoPlace(interimIndex, getIndexPath(prefix));
    // Without hard links it stays so, which TensorFlow reads as well.
    if (link(interim.c_str(), newData.c_str()) != 0)
      return removeShards(1);
  }
  moveIntoPlace(newData, usual);
  moveIntoPlace(newIndex, getIndexPath(prefix));
  if (numOld > 2)
    removeShards(numOld);
  // Also one that a save left when it died.
  removeShards(2);
}
