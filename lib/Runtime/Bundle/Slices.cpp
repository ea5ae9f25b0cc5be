//===- Slices.cpp - Tensors that are stored in pieces ---------------------===//

#include "Slices.h"

#include "../Support/Failure.h"
#include "../Tensor/Strings.h"

#include <charconv>
#include <cstring>

using namespace dfops::runtime;

std::optional<std::vector<int64_t>>
dfops::runtime::getSliceShape(const Slice &slice, Shape whole) {
  if (slice.size() != whole.size())
    return std::nullopt;
  std::vector<int64_t> shape;
  for (int64_t dim : whole) {
    auto [start, length] = slice[shape.size()];
    shape.push_back(length == DFOPS_UNKNOWN_SIZE ? dim : length);
    if (start < 0 || start > dim || shape.back() < 0 ||
        shape.back() > dim - start)
      return std::nullopt;
  }
  return shape;
}

/// In TensorFlow's ordered code: a one for each byte, a zero and the number.
static void appendSigned(std::string &key, int64_t number) {
  int bytes =
      int(std::bit_width(uint64_t(number < 0 ? ~number : number))) / 7 + 1;
  __int128 code = number ^ (((__int128(1) << bytes) - 1) << (7 * bytes));
  while (bytes-- > 0)
    key += char(code >> (8 * bytes));
}

std::string dfops::runtime::getSliceKey(std::string_view name,
                                        const Slice &slice) {
  std::string key(1, '\0');
  for (char c : name) {
    key += c;
    if (c == '\0' || c == '\xff')
      key += char(~c);
  }
  key += {'\0', '\1', char(!slice.empty())};
  if (!slice.empty())
    key += char(slice.size());
  for (Extent extent : slice) {
    appendSigned(key, extent.start);
    appendSigned(key, extent.length);
  }
  return key;
}

ShapeAndSlice::ShapeAndSlice(const char *text) {
  std::string_view rest = text;
  auto skip = [&](char c) {
    bool isThere = rest.starts_with(c);
    rest.remove_prefix(isThere);
    return isThere;
  };
  auto take = [&](int64_t &number) {
    auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
    rest.remove_prefix(end - rest.begin());
    return error == std::errc();
  };
  bool isValid = true;
  while (isValid && rest.find(' ') != rest.npos)
    isValid = take(shape.emplace_back()) && skip(' ');
  do {
    Extent &extent = slice.emplace_back();
    isValid &=
        skip('-') || (take(extent.start) && skip(',') && take(extent.length));
  } while (isValid && skip(':'));
  if (!isValid || !rest.empty() || !getSliceShape(slice, shape))
    raise(DFOPS_INVALID_ARGUMENT, quoted(text), " is not a shape and a slice");
}

/// Calls `visit(inWhole, inSlice, count)` for each row of the slice.
template <typename Visit>
static void forEachRow(Shape whole, const Slice &slice, Visit visit) {
  std::vector<int64_t> shape =
      getSliceShape(slice, whole).value_or(std::vector<int64_t>{0});
  int64_t length = shape.empty() ? 1 : shape.back(), total = numElements(shape);
  for (int64_t first = 0; first < total; first += length) {
    int64_t position = 0, stride = 1, rest = first;
    for (size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
      position += (slice[axis].start + rest % shape[axis]) * stride;
      stride *= whole[axis];
    }
    visit(position, first, length);
  }
}

/// `fill(copy)` calls `copy(to, source, from, count)` for each run of elements.
template <typename Fill>
static TensorRef assemble(int64_t elementSize, Shape shape, Fill fill) {
  if (elementSize == 0) {
    std::vector<std::string_view> strings(numElements(shape));
    fill([&](int64_t to, const DfOpsTensor &source, int64_t from,
             int64_t count) {
      Strings given(source);
      for (int64_t i = 0; i < count; ++i)
        strings[to + i] = given[from + i];
    });
    return makeStrings(shape, [&](int64_t i) { return strings[i]; });
  }
  TensorRef tensor = allocateTensor(elementSize, shape);
  std::memset(tensor->data, 0, numElements(shape) * elementSize);
  fill([&](int64_t to, const DfOpsTensor &source, int64_t from, int64_t count) {
    std::memcpy(bytesOf(*tensor) + to * elementSize,
                bytesOf(source) + from * elementSize, count * elementSize);
  });
  return freeze(std::move(tensor));
}

TensorRef dfops::runtime::takeSlice(const DfOpsTensor &whole,
                                    const Slice &slice) {
  std::vector<int64_t> shape =
      getSliceShape(slice, shapeOf(whole)).value_or(std::vector<int64_t>{0});
  return assemble(whole.elementSize, shape, [&](auto copy) {
    forEachRow(shapeOf(whole), slice,
               [&](int64_t inWhole, int64_t inSlice, int64_t count) {
                 copy(inSlice, whole, inWhole, count);
               });
  });
}

TensorRef dfops::runtime::joinPieces(Shape shape,
                                     std::span<const Piece> pieces) {
  return assemble(pieces.front().tensor->elementSize, shape, [&](auto copy) {
    for (const Piece &piece : pieces)
      forEachRow(shape, piece.slice,
                 [&](int64_t inWhole, int64_t inSlice, int64_t count) {
                   copy(inWhole, *piece.tensor, inSlice, count);
                 });
  });
}
