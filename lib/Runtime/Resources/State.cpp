//===- State.cpp - What a checkpoint keeps of a resource ------------------===//

#include "State.h"

#include "../Support/Failure.h"

using namespace dfops::runtime;

void State::add(std::string name, int64_t dtype, TensorRef frozen) {
  parts.insert_or_assign(std::move(name), Part{dtype, std::move(frozen)});
}

void State::addNumber(std::string name, int64_t number) {
  TensorRef tensor = allocateTensor(sizeof number, {});
  elementsOf<int64_t>(*tensor)[0] = number;
  add(std::move(name), DFOPS_I64, freeze(std::move(tensor)));
}

void State::addNumbers(std::string name, std::span<const int64_t> numbers) {
  int64_t size = std::ssize(numbers);
  TensorRef tensor = allocateTensor(sizeof(int64_t), {&size, 1});
  std::ranges::copy(numbers, elementsOf<int64_t>(*tensor).begin());
  add(std::move(name), DFOPS_I64, freeze(std::move(tensor)));
}

TensorRef State::get(std::string_view name, const DfOpsType &type) const {
  auto found = parts.find(name);
  if (found == parts.end())
    raise(DFOPS_INVALID_ARGUMENT, "its part ", quoted(name), " is missing");
  const auto &[dtype, tensor] = found->second;
  if (dtype != type.dtype)
    raise(DFOPS_INVALID_ARGUMENT, "its ", name,
          " was saved with another element type");
  if (!fits(shapeOf(*tensor), type))
    raise(DFOPS_INVALID_ARGUMENT, "its ", name, " was saved with shape ",
          shapeOf(*tensor), ", not ", shapeOf(type));
  return retainTensor(tensor.get());
}

int64_t State::getNumber(std::string_view name) const {
  return elementsOf<int64_t>(*get(name, {DFOPS_I64, 0, nullptr}))[0];
}

std::span<const int64_t> State::getNumbers(std::string_view name) const {
  const int64_t anySize = DFOPS_UNKNOWN_SIZE;
  return elementsOf<int64_t>(*get(name, {DFOPS_I64, 1, &anySize}));
}

void State::addGroup(const std::string &name, State group) {
  std::string start = name + "/";
  for (auto &[member, part] : group.parts)
    parts.emplace(start + member, std::move(part));
}

State State::getGroup(const std::string &name) const {
  State group;
  std::string start = name + "/";
  for (auto next = parts.lower_bound(start);
       next != parts.end() && next->first.starts_with(start); ++next)
    group.add(next->first.substr(start.size()), next->second.dtype,
              retainTensor(next->second.tensor.get()));
  return group;
}
