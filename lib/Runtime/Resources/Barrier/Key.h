//===- Key.h - The key of a barrier ---------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEY_H
#define DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEY_H

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>

namespace dfops::runtime {

/// Two words. A short key is in them, padded with zeros, so that it is compared
/// and hashed without a call. For a long one they are a pointer and a size.
///
/// Plain data, so that it can live in a slab: `own` and `clear` manage the
/// bytes.
class Key {
public:
  /// A long key borrows the text.
  [[gnu::always_inline]] explicit Key(std::string_view text) {
    size_t size = text.size();
    const char *bytes = text.begin();
    if (size > kLongestInPlace) {
      low = std::bit_cast<uint64_t>(bytes);
      high = size | kLongTag << kTagShift;
      return;
    }
    // Overlapping loads cover any size with few branches.
    high = size << kTagShift;
    if (size >= 8) {
      low = load<uint64_t>(bytes);
      high |= load<uint64_t>(bytes + size - 8) >> 8 >> 8 * (15 - size);
    } else if (size >= 4) {
      low = load<uint32_t>(bytes) | load<uint32_t>(bytes + size - 4)
                                        << 8 * (size - 4);
    } else if (size > 0) {
      low = load<uint8_t>(bytes) |
            load<uint8_t>(bytes + size / 2) << 8 * (size / 2) |
            load<uint8_t>(bytes + size - 1) << 8 * (size - 1);
    }
  }
  /// An integer is its eight bytes.
  explicit Key(int64_t number)
      : low(number), high(sizeof(number) << kTagShift) {}

  static constexpr int64_t kLeastLongNumber = 1'000'000'000'000'000;
  /// The decimal string of a smaller number that is not negative. It stays in
  /// registers, since a word that is read just after its bytes were written
  /// stalls.
  [[gnu::always_inline]] static Key spell(uint64_t number) {
    constexpr uint64_t kHalf = 100'000'000, kZeros = 0x3030303030303030;
    uint64_t first = number < kHalf ? 0 : splitDigits(number / kHalf),
             second = splitDigits(number % kHalf);
    // The last digit stays, even if it is a zero.
    unsigned skipped = first ? std::countr_zero(first) / 8
                             : 8 + std::countr_zero(second | 1ULL << 56) / 8;
    __uint128_t text =
        (__uint128_t(second | kZeros) << 64 | first | kZeros) >> 8 * skipped;
    Key key(int64_t{});
    key.low = uint64_t(text);
    key.high = uint64_t(text >> 64) | uint64_t(16 - skipped) << kTagShift;
    return key;
  }

  void own() {
    if (isLong())
      low = std::bit_cast<uint64_t>(
          std::memcpy(new char[view().size()], view().begin(), view().size()));
  }
  void clear() const {
    if (isLong())
      delete[] std::bit_cast<char *>(low);
  }

  bool isLong() const { return high >> kTagShift == kLongTag; }
  int64_t number() const { return int64_t(low); }
  std::string_view view() const {
    static_assert(std::endian::native == std::endian::little);
    if (isLong())
      return {std::bit_cast<const char *>(low), high << 8 >> 8};
    return {reinterpret_cast<const char *>(this), high >> kTagShift};
  }

  bool operator==(const Key &other) const {
    return high == other.high &&
           (isLong() ? view() == other.view() : low == other.low);
  }

  uint32_t hash() const {
    if (isLong())
      return uint32_t(std::hash<std::string_view>()(view()));
    return uint32_t(mix(mix(low) ^ high));
  }

private:
  static constexpr size_t kLongestInPlace = 15;
  static constexpr unsigned kTagShift = 56;
  static constexpr uint64_t kLongTag = 0xff;

  template <typename T>
  static uint64_t load(const char *bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
  }

  /// Eight digits, one in each byte, with the most significant in the lowest.
  /// Each step divides all parts of the word at once, by multiplying.
  static uint64_t splitDigits(uint64_t number) {
    uint64_t fours = number / 10'000 | number % 10'000 << 32;
    uint64_t hundreds = fours * 10'486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
  }

  /// Folds the halves of a product with 2^64 over the golden ratio.
  static uint64_t mix(uint64_t word) {
    __uint128_t product = __uint128_t(word) * 0x9e3779b97f4a7c15;
    return uint64_t(product) ^ uint64_t(product >> 64);
  }

  uint64_t low = 0, high = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEY_H
