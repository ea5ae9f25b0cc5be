//===- Windows.cpp - Windows that slide over images -----------------------===//

#include "Windows.h"

#include "../../Builders/Kernels.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

ImageLayout::ImageLayout(NodeBuilder &b, unsigned rank) : b(b), rank(rank) {
  StringRef format = findAttrDef(*b.node.signature, "data_format")
                         ? b.getString("data_format")
                         : "";
  if (format == "NCHW_VECT_C")
    b.refuse() << "does not support NCHW_VECT_C as its 'data_format'";
  channelsFirst = format.starts_with("NC");
}

Value ImageLayout::enter(Value image) const {
  image = b.withRank(image, rank);
  return channelsFirst
             ? permute(b, image, reorder(llvm::to_vector(llvm::seq(rank))))
             : image;
}

Value ImageLayout::leave(Value image) const {
  auto order = llvm::to_vector(llvm::seq(rank));
  std::rotate(order.begin() + 1, order.end() - 1, order.end());
  return channelsFirst ? permute(b, image, order) : image;
}

Dims graph::readIntegers(NodeBuilder &b, Value tensor,
                         ArrayRef<int64_t> shape) {
  tensor = b.convert(tensor, getValueType(shape, getElementType(tensor)));
  Dims items;
  for (int64_t i : llvm::seq(ShapedType::getNumElements(shape))) {
    Dims at(shape.size());
    for (auto [position, size] : llvm::reverse(llvm::zip_equal(at, shape))) {
      position = b.index(i % size);
      i /= size;
    }
    items.push_back(b.toIndex(b.extract(tensor, at)));
  }
  return items;
}

Dims graph::readSizes(NodeBuilder &b, Value vector, int64_t count) {
  Dims sizes = readIntegers(b, vector, count);
  for (Value &size : sizes) {
    b.require(b.less(b.index(-1), size), "a size is negative");
    size = b.max(size, b.index(0));
  }
  return sizes;
}

Window::Window(NodeBuilder &b, unsigned numAxes)
    : ImageLayout(b, numAxes + 2), numAxes(numAxes), strides(numAxes, 1),
      dilations(numAxes, 1) {}

Numbers Window::checkAll(ArrayRef<int64_t> given, StringRef name) const {
  if (given.size() == rank && llvm::all_of(given, [](int64_t number) {
        return 0 < number && number <= INT32_MAX;
      }))
    return reorder(Numbers(given));
  b.refuse() << "needs " << rank << " positive 32-bit numbers as '" << name
             << "'";
  return Numbers(rank, 1);
}

Numbers Window::readAll(StringRef name) const {
  return checkAll(llvm::to_vector(b.getList(name).i()), name);
}

Numbers Window::keepSpatial(ArrayRef<int64_t> all, StringRef name) const {
  if (all.front() != 1 || all.back() != 1)
    b.refuse() << "needs 1 for the batch and the channels in '" << name << "'";
  return Numbers(all.slice(1, numAxes));
}

/// What goes before and after each spatial axis, unless the padding is SAME.
static SmallVector<std::pair<int64_t, int64_t>>
readPaddings(NodeBuilder &b, const Window &window) {
  constexpr StringLiteral kName = "explicit_paddings";
  SmallVector<std::pair<int64_t, int64_t>> none(window.numAxes), pairs;
  if (!findAttrDef(*b.node.signature, kName))
    return none;
  const auto &given = b.getList(kName).i();
  if (b.getString("padding") != "EXPLICIT") {
    if (!given.empty())
      b.refuse() << "has '" << kName << "', but its 'padding' is not EXPLICIT";
    return none;
  }
  if (std::cmp_equal(given.size(), 2 * (window.numAxes + 2)) &&
      llvm::all_of(given, llvm::isUInt<31>)) {
    for (int i = 0; i < given.size(); i += 2)
      pairs.emplace_back(given[i], given[i + 1]);
    pairs = window.reorder(pairs);
    if (pairs.front() == none.front() && pairs.back() == none.front())
      return {pairs.begin() + 1, pairs.end() - 1};
  }
  b.refuse() << "needs two sizes for each axis in '" << kName
             << "', and zeros for the batch and the channels";
  return none;
}

Value Window::getSpan(unsigned axis) const {
  Value one = b.index(1);
  return b.add(b.mul(b.sub(taps[axis], one), b.index(dilations[axis])), one);
}

void Window::slide(ArrayRef<Value> imageDims, ArrayRef<Value> windowSizes) {
  batch = imageDims.front();
  input = Dims(imageDims.slice(1, numAxes));
  taps = Dims(windowSizes);
  bool isSame = b.getString("padding") == "SAME";
  Value zero = b.index(0), one = b.index(1);
  for (auto [axis, padding] : llvm::enumerate(readPaddings(b, *this))) {
    Value stride = b.index(strides[axis]), span = getSpan(axis);
    if (isSame) {
      output.push_back(b.div(b.add(input[axis], b.sub(stride, one)), stride));
      Value reach = b.add(b.mul(b.sub(output.back(), one), stride), span);
      before.push_back(
          b.div(b.max(b.sub(reach, input[axis]), zero), b.index(2)));
      continue;
    }
    Value padded = b.add(input[axis], b.index(padding.first + padding.second)),
          room = b.add(b.sub(padded, span), stride);
    // TensorFlow's quotient rounds towards zero, and must not be negative.
    b.require(b.less(b.index(-strides[axis]), room),
              "the window is larger than the input");
    output.push_back(b.div(b.max(room, zero), stride));
    before.push_back(b.index(padding.first));
  }
}

Dims Window::getOutputDims(Value channels) const {
  return join(batch, output, channels);
}

Value Window::pad(Value image, Value filler) const {
  Dims dims = b.getDims(image);
  Value zero = b.index(0);
  for (unsigned axis : llvm::seq(numAxes)) {
    Value last = b.mul(b.sub(output[axis], b.index(1)), b.index(strides[axis]));
    // Upstream's verifier wants an operand to be empty if the loops are.
    dims[axis + 1] = b.select(b.equal(b.min(output[axis], taps[axis]), zero),
                              zero, b.add(last, getSpan(axis)));
  }
  return reframe(b, image, dims, join(zero, before, zero), filler);
}
