//===- Hash.cpp - Hashes of strings ---------------------------------------===//

#include "../../Tasks/Task.h"
#include "Text.h"

#include "DfOps/Runtime/Families/Strings.h"

#include <farmhash.h>
#include <highwayhash/sip_hash.h>

#include <unordered_map>

using namespace dfops::runtime;

static uint64_t hashFarm(std::string_view text) {
  return util::Fingerprint64(text.begin(), text.size());
}

DfOpsStatus dfopsStringHash(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsTensor *strings, int64_t function,
                            int64_t key0, int64_t key1, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    const highwayhash::SipHashState::Key key = {uint64_t(key0), uint64_t(key1)};
    auto hash = [&, texts = Strings(*strings)](int64_t i) -> uint64_t {
      if (function == DFOPS_HASH_SIP)
        return highwayhash::SipHash(key, texts[i].begin(), texts[i].size());
      return function == DFOPS_HASH_FARM ? hashFarm(texts[i])
                                         : hashMurmur(texts[i]);
    };
    results[0].tensor =
        makeNumbers<uint64_t>(shapeOf(*strings), hash).release();
    return DFOPS_OK;
  });
}

/// A row of several strings stands for their fingerprints, end to end.
static uint64_t fingerprintStrings(Strings strings, int64_t first,
                                   int64_t count) {
  if (count == 1)
    return hashFarm(strings[first]);
  std::vector<uint64_t> hashes(count);
  for (int64_t i = 0; i < count; ++i)
    hashes[i] = hashFarm(strings[first + i]);
  return hashFarm({reinterpret_cast<const char *>(hashes.data()),
                   hashes.size() * sizeof(uint64_t)});
}

DfOpsStatus dfopsFingerprint(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTensor *rows, int64_t dtype,
                             DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    if (rows->rank == 0)
      return call.fail(DFOPS_INVALID_ARGUMENT,
                       "a scalar has no rows to fingerprint");
    toHost(*rows);
    int64_t width = numElements(shapeOf(*rows).subspan(1));
    size_t bytes = width * rows->elementSize;
    const int64_t dims[] = {rows->dims[0], sizeof(uint64_t)};
    TensorRef prints = allocateTensor(1, dims);
    for (int64_t i = 0; i < dims[0]; ++i) {
      uint64_t hash = dtype == DFOPS_STRING
                          ? fingerprintStrings(Strings(*rows), i * width, width)
                          : hashFarm({bytesOf(*rows) + i * bytes, bytes});
      std::memcpy(bytesOf(*prints) + i * sizeof hash, &hash, sizeof hash);
    }
    results[0].tensor = freeze(std::move(prints)).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStringIntern(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsTensor *strings, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    std::unordered_map<std::string_view, int64_t> seen;
    auto findFirst = [&, texts = Strings(*strings)](int64_t i) {
      return seen.try_emplace(texts[i], i).first->second;
    };
    results[0].tensor =
        makeNumbers<int64_t>(shapeOf(*strings), findFirst).release();
    return DFOPS_OK;
  });
}
