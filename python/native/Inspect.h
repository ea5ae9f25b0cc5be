//===- Inspect.h - What the compiler can tell of a source -----------------===//
//
// Apart from the bindings, so that it can use the precompiled header. Each
// function may throw `Refusal`.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_PYTHON_NATIVE_INSPECT_H
#define DFOPS_PYTHON_NATIVE_INSPECT_H

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace dfops::python {

struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The arguments of `dfopsCompileSource`.
struct Input {
  std::string name;
  std::string_view text;
  std::vector<std::string> flags;
};

struct Finding {
  /// `text` is all that the tools print for it, with its notes.
  std::string severity, location, message, text;
};

/// Does what `--dfops-check` does. A source that does not parse gives findings.
std::vector<Finding> check(const Input &input);
/// The program as it was parsed or imported.
std::string printIR(const Input &input, bool elidesLargeConstants);
/// Writes the file of `--dfops-draw`.
void draw(const Input &input, const std::string &path);

} // namespace dfops::python

#endif // DFOPS_PYTHON_NATIVE_INSPECT_H
