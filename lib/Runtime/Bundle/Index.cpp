//===- Index.cpp - The table of contents of a bundle ----------------------===//

#include "Index.h"

#include "../Support/Failure.h"

#include <array>
#include <cinttypes>
#include <leveldb/env.h>
#include <leveldb/table.h>
#include <leveldb/table_builder.h>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

using namespace dfops::runtime;

using protozero::pbf_reader;
using protozero::pbf_writer;

// LevelDB's static library has it, and its headers leave it out.
namespace leveldb::crc32c {
uint32_t Extend(uint32_t crc, const char *bytes, size_t count); // NOLINT
} // namespace leveldb::crc32c

static_assert(std::endian::native == std::endian::little);

namespace {

/// TensorFlow's numbers, in the order of `DfOpsDType`.
constexpr std::array kDTypes = {10, 6, 5, 3, 9, 4, 17, 22, 23, 19, 14, 1, 2, 7};
constexpr int32_t kBundleVersion = 1;
constexpr size_t kMostDimensions = 254;

/// What `pbf_reader::tag_and_type` gives for a field of that number.
constexpr uint32_t number(uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::varint);
}
constexpr uint32_t message(uint32_t tag) {
  return protozero::tag_and_type(tag,
                                 protozero::pbf_wire_type::length_delimited);
}

/// The integer field of that number, or `absent`.
int64_t readNumber(pbf_reader fields, uint32_t tag, int64_t absent = 0) {
  while (fields.next(tag, protozero::pbf_wire_type::varint))
    absent = fields.get_int64();
  return absent;
}

template <typename Visit>
void forEachMessage(pbf_reader fields, uint32_t tag, Visit visit) {
  while (fields.next(tag, protozero::pbf_wire_type::length_delimited))
    visit(fields.get_message());
}

IndexEntry readEntry(pbf_reader fields) {
  IndexEntry entry;
  while (fields.next()) {
    switch (fields.tag_and_type()) {
    case number(1):
      entry.tensorFlowType = fields.get_enum();
      break;
    case message(2):
      forEachMessage(fields.get_message(), 2, [&](pbf_reader dim) {
        entry.shape.push_back(readNumber(dim, 1));
      });
      break;
    case number(3):
      entry.shard = fields.get_int32();
      break;
    case number(4):
      entry.offset = fields.get_int64();
      break;
    case number(5):
      entry.size = fields.get_int64();
      break;
    case protozero::tag_and_type(6, protozero::pbf_wire_type::fixed32):
      entry.checksum = fields.get_fixed32();
      break;
    case message(7):
      entry.slices.emplace_back();
      forEachMessage(fields.get_message(), 1, [&](pbf_reader extent) {
        entry.slices.back().push_back(
            {readNumber(extent, 1), readNumber(extent, 2, DFOPS_UNKNOWN_SIZE)});
      });
      break;
    default:
      fields.skip();
    }
  }
  return entry;
}

/// protozero would leave out a message that is empty, as a whole extent is.
template <typename Fill>
std::string serialize(Fill fill) {
  std::string bytes;
  fill(pbf_writer(bytes));
  return bytes;
}

std::string writeEntry(const IndexEntry &entry) {
  return serialize([&](pbf_writer fields) {
    fields.add_enum(1, entry.tensorFlowType);
    fields.add_message(2, serialize([&](pbf_writer shape) {
                         for (int64_t dim : entry.shape)
                           pbf_writer(shape, 2).add_int64(1, dim);
                       }));
    fields.add_int64(4, entry.offset);
    fields.add_int64(5, entry.size);
    fields.add_fixed32(6, entry.checksum);
    for (const Slice &slice : entry.slices) {
      fields.add_message(7, serialize([&](pbf_writer extents) {
                           for (Extent extent : slice) {
                             pbf_writer bounds(extents, 1);
                             bounds.add_int64(1, extent.start);
                             if (extent.length != DFOPS_UNKNOWN_SIZE)
                               bounds.add_int64(2, extent.length);
                           }
                         }));
    }
  });
}

int64_t readNumShards(const pbf_reader &header, const std::string &path) {
  if (readNumber(header, 2) != 0)
    raise(DFOPS_UNIMPLEMENTED, path, " was written by a big-endian machine");
  forEachMessage(header, 3, [&](pbf_reader version) {
    if (readNumber(version, 2) > kBundleVersion)
      raise(DFOPS_FAILED_PRECONDITION, path,
            " has a newer format than TensorFlow 2.19 writes");
  });
  return readNumber(header, 1);
}

/// LevelDB is built without exceptions, so it sees only memory.
struct Source final : leveldb::RandomAccessFile {
  leveldb::Status Read(uint64_t offset, size_t count, leveldb::Slice *result,
                       char *) const override {
    // It adds the size of a block's trailer without looking for overflow.
    constexpr size_t kTrailerBytes = 5;
    if (count < kTrailerBytes || offset > bytes.size() ||
        count > bytes.size() - offset)
      return leveldb::Status::Corruption("a block is outside the file");
    *result = {bytes.data() + offset, count};
    return {};
  }

  std::string bytes;
};

struct Sink final : leveldb::WritableFile {
  leveldb::Status Append(const leveldb::Slice &more) override {
    bytes.append(more.data(), more.size());
    return {};
  }
  leveldb::Status Close() override { return {}; }
  leveldb::Status Flush() override { return {}; }
  leveldb::Status Sync() override { return {}; }

  std::string bytes;
};

Index readTable(Source &source, const std::string &path) {
  auto require = [&](const leveldb::Status &status) {
    if (!status.ok())
      raiseDamaged(path, "it is no index of a checkpoint (" +
                             status.ToString() + ")");
  };
  leveldb::Options options;
  options.paranoid_checks = true;
  leveldb::Table *opened = nullptr;
  require(leveldb::Table::Open(options, &source, source.bytes.size(), &opened));
  std::unique_ptr<leveldb::Table> table(opened);
  leveldb::ReadOptions reading;
  reading.verify_checksums = true;
  std::unique_ptr<leveldb::Iterator> row(table->NewIterator(reading));
  Index index{0, {}};
  // Keys share their starts, though not beyond 16 in a row.
  size_t budget = 32 * source.bytes.size();
  for (row->SeekToFirst(); row->Valid(); row->Next()) {
    pbf_reader fields(row->value().data(), row->value().size());
    size_t bytes = row->key().size() + row->value().size() + 1;
    if (bytes > budget)
      raiseDamaged(path, "it lists more than it holds");
    budget -= bytes;
    if (row->key().empty())
      index.numShards = readNumShards(fields, path);
    else
      index.entries.emplace(row->key().ToString(), readEntry(fields));
  }
  require(row->status());
  return index;
}

} // namespace

std::optional<int64_t> IndexEntry::getDType() const {
  const auto *found = std::ranges::find(kDTypes, tensorFlowType);
  return found == kDTypes.end() ? std::nullopt
                                : std::optional(found - kDTypes.begin());
}

void IndexEntry::setDType(int64_t dtype) { tensorFlowType = kDTypes[dtype]; }

Index Index::read(const File &file) {
  Source source;
  source.bytes.resize(file.getSize());
  file.read(0, file.getSize(), source.bytes.data());
  Index index;
  try {
    index = readTable(source, file.getPath());
  } catch (const protozero::exception &) {
    raiseDamaged(file.getPath(), "an entry is malformed");
  } catch (const std::bad_alloc &) {
    // LevelDB reserves a block, and touches none of it, before it asks for it.
    raiseDamaged(file.getPath(), "a block is larger than the file");
  }
  if (index.numShards < 1)
    raiseDamaged(file.getPath(), "it has no header");
  for (const auto &[key, entry] : index.entries)
    if (entry.shard < 0 || entry.shard >= index.numShards || entry.offset < 0 ||
        entry.size < 0 || entry.shape.size() > kMostDimensions ||
        checkedNumElements(entry.shape) < 0)
      raiseDamaged(file.getPath(), quoted(key) + " has an impossible entry");
  return index;
}

void Index::write(File &file) const {
  leveldb::Options options;
  options.compression = leveldb::kNoCompression;
  Sink sink;
  leveldb::TableBuilder table(options, &sink);
  table.Add("", serialize([&](pbf_writer header) {
              header.add_int64(1, numShards);
              pbf_writer(header, 3).add_int32(1, kBundleVersion);
            }));
  for (const auto &[key, entry] : entries)
    table.Add(key, writeEntry(entry));
  table.Finish();
  file.append(sink.bytes);
}

std::string dfops::runtime::getShardPath(const std::string &prefix,
                                         int64_t shard, int64_t numShards) {
  std::array<char, 64> suffix;
  std::snprintf(suffix.data(), suffix.size(),
                ".data-%05" PRId64 "-of-%05" PRId64, shard, numShards);
  return prefix + suffix.data();
}

void Checksum::add(std::string_view bytes) {
  crc = leveldb::crc32c::Extend(crc, bytes.data(), bytes.size());
}
