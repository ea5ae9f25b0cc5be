//===- Instances.h - Functions that take attributes from their call -------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_INSTANCES_H
#define DFOPS_LIB_IMPORT_GRAPH_INSTANCES_H

#include "../Formats/Attributes.h"

#include <map>

namespace mlir::dfops::graph {

class FunctionInstances {
public:
  /// The function with the values of `given` in place of its placeholders, and
  /// with an argument `x/0`, `x/1` and so on for each tensor of a list `x`.
  /// Null on failure.
  const tf::FunctionDef *get(const tf::FunctionDef &function,
                             const AttrMap &given, Complain complain);

private:
  /// By function, and by the values of its attributes.
  std::map<const tf::FunctionDef *, std::map<std::string, tf::FunctionDef>>
      instances;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_INSTANCES_H
