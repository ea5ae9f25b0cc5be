//===- Tensors.h - Between Python's values and DLPack tensors -------------===//

#ifndef DFOPS_PYTHON_NATIVE_TENSORS_H
#define DFOPS_PYTHON_NATIVE_TENSORS_H

#include "Bindings.h"

#include <span>

namespace dfops::python {

/// Tensors that borrow the memory of Python's values. Needs the GIL to be
/// destroyed.
class Arguments {
public:
  /// Errors name the owner as `kind "name"`.
  Arguments(const nb::tuple &values, std::span<const DfOpsType> types,
            const char *kind, const char *name);
  Arguments(Arguments &&) noexcept;
  ~Arguments();

  int64_t size() const { return std::ssize(tensors); }
  const DLTensor *data() const { return tensors.data(); }

private:
  class Loan;

  std::vector<Loan> loans;
  std::vector<DLTensor> tensors;
};

/// The places for a call's results.
class Results {
public:
  explicit Results(int64_t count) : places(count) {}
  Results(const Results &) = delete;
  ~Results();

  int64_t size() const { return std::ssize(places); }
  DLManagedTensor **data() { return places.data(); }
  /// As arrays, which take over the memory.
  nb::list take();

private:
  std::vector<DLManagedTensor *> places;
};

/// An array over a dense result of the runtime, which `owner` keeps alive.
nb::object toArray(const DLTensor &tensor, std::shared_ptr<void> owner);

} // namespace dfops::python

#endif // DFOPS_PYTHON_NATIVE_TENSORS_H
