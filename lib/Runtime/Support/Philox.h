//===- Philox.h - TensorFlow's streams of random bits ---------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_PHILOX_H
#define DFOPS_LIB_RUNTIME_SUPPORT_PHILOX_H

#include <array>
#include <cstdint>

namespace dfops::runtime {

/// Philox-4x32-10 (Salmon et al., SC 2011): block `n` of a stream is a function
/// of the key and of the counter plus `n`. An op's `seed` is the key, and its
/// `seed2` the high half of the counter.
struct Philox {
  using Block = std::array<uint32_t, 4>;

  void skip(uint64_t blocks) {
    low += blocks;
    high += low < blocks;
  }

  Block next() {
    Block x = {uint32_t(low), uint32_t(low >> 32), uint32_t(high),
               uint32_t(high >> 32)};
    auto k0 = uint32_t(key), k1 = uint32_t(key >> 32);
    for (int round = 0; round < 10; ++round) {
      uint64_t p0 = uint64_t(0xD2511F53) * x[0];
      uint64_t p1 = uint64_t(0xCD9E8D57) * x[2];
      x = {uint32_t(p1 >> 32) ^ x[1] ^ k0, uint32_t(p1),
           uint32_t(p0 >> 32) ^ x[3] ^ k1, uint32_t(p0)};
      k0 += 0x9E3779B9;
      k1 += 0xBB67AE85;
    }
    skip(1);
    return x;
  }

  uint64_t key = 0;
  /// The halves of the counter.
  uint64_t low = 0, high = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_PHILOX_H
