//===- Packing.cpp - Any number of tensors in two parts of a state --------===//

#include "Packing.h"

#include "../Support/Failure.h"
#include "../Tensor/Strings.h"

using namespace dfops::runtime;

void dfops::runtime::requireAgreement(bool agrees, std::string_view part) {
  if (!agrees)
    raise(DFOPS_INVALID_ARGUMENT, "its part ", quoted(part),
          " does not agree with the others");
}

void dfops::runtime::requireComponents(const State &state, size_t count) {
  if (state.has(nameComponent(count)))
    raise(DFOPS_INVALID_ARGUMENT, "it was saved with more than ",
          int64_t(count), " components");
}

TensorRef dfops::runtime::copyElements(const DfOpsTensor &source, int64_t start,
                                       Shape shape) {
  if (source.elementSize == 0) {
    Strings strings(source);
    return makeStrings(shape, [&](int64_t i) { return strings[start + i]; });
  }
  TensorRef copy = allocateTensor(source.elementSize, shape);
  std::copy_n(bytesOf(source) + start * source.elementSize,
              numElements(shape) * source.elementSize, bytesOf(*copy));
  return freeze(std::move(copy));
}

static TensorRef joinStrings(std::span<DfOpsTensor *const> tensors) {
  std::vector<std::string_view> all;
  for (const DfOpsTensor *tensor : tensors) {
    Strings strings(*tensor);
    for (int64_t i = 0; i < strings.size(); ++i)
      all.push_back(strings[i]);
  }
  int64_t size = std::ssize(all);
  return makeStrings({&size, 1}, [&](int64_t i) { return all[i]; });
}

static TensorRef joinNumbers(std::span<DfOpsTensor *const> tensors,
                             int64_t elementSize) {
  int64_t size = 0;
  for (const DfOpsTensor *tensor : tensors)
    size += numElements(*tensor);
  TensorRef all = allocateTensor(elementSize, {&size, 1});
  char *end = bytesOf(*all);
  for (const DfOpsTensor *tensor : tensors) {
    toHost(*tensor);
    end =
        std::copy_n(bytesOf(*tensor), numElements(*tensor) * elementSize, end);
  }
  return freeze(std::move(all));
}

void dfops::runtime::addTensors(State &state, const std::string &name,
                                int64_t dtype,
                                std::span<DfOpsTensor *const> tensors) {
  std::vector<int64_t> shapes;
  for (const DfOpsTensor *tensor : tensors) {
    shapes.push_back(tensor->rank);
    shapes.insert(shapes.end(), tensor->dims, tensor->dims + tensor->rank);
  }
  state.addNumbers(name + ".shapes", shapes);
  state.add(name, dtype,
            dtype == DFOPS_STRING
                ? joinStrings(tensors)
                : joinNumbers(tensors, dfopsElementSize(dtype)));
}

std::vector<TensorRef> dfops::runtime::getTensors(const State &state,
                                                  const std::string &name,
                                                  const DfOpsType &type) {
  const int64_t anySize = DFOPS_UNKNOWN_SIZE;
  TensorRef all = state.get(name, {type.dtype, 1, &anySize});
  std::vector<TensorRef> tensors;
  int64_t start = 0;
  for (Shape rest = state.getNumbers(name + ".shapes"); !rest.empty();) {
    requireAgreement(uint64_t(rest[0]) < rest.size(), name);
    Shape shape = rest.subspan(1, rest[0]);
    rest = rest.subspan(1 + shape.size());
    int64_t size = checkedNumElements(shape);
    requireAgreement(size >= 0 && size <= all->dims[0] - start, name);
    if (!fits(shape, type))
      raise(DFOPS_INVALID_ARGUMENT, "its part ", quoted(name),
            " has an element of shape ", shape, ", not ", shapeOf(type));
    tensors.push_back(copyElements(*all, start, shape));
    start += size;
  }
  requireAgreement(start == all->dims[0], name);
  return tensors;
}
