//===- Packing.h - Any number of tensors in two parts of a state ----------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_PACKING_H
#define DFOPS_LIB_RUNTIME_RESOURCES_PACKING_H

#include "State.h"

namespace dfops::runtime {

/// A frozen tensor of the elements of `source` from `start` on.
TensorRef copyElements(const DfOpsTensor &source, int64_t start, Shape shape);

/// Part `name` has all their elements, end to end, and `name.shapes` the rank
/// and then the dimensions of each.
void addTensors(State &state, const std::string &name, int64_t dtype,
                std::span<DfOpsTensor *const> tensors);
/// The inverse. Throws `invalid_argument` unless each fits the type.
std::vector<TensorRef> getTensors(const State &state, const std::string &name,
                                  const DfOpsType &type);

/// The name of the part that has a component of each element.
inline std::string nameComponent(size_t component) {
  return "component" + std::to_string(component);
}

/// Throws `invalid_argument` if the state has more components than these.
void requireComponents(const State &state, size_t count);
/// Throws `invalid_argument` unless the part agrees with the others.
void requireAgreement(bool agrees, std::string_view part);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_PACKING_H
