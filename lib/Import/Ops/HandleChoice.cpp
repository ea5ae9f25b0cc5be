//===- HandleChoice.cpp - One of several handles, chosen at run time ------===//

#include "HandleChoice.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

void graph::convertHandleChoice(NodeBuilder &b) {
  size_t numOwn = b.node.signature->input_arg_size();
  if (b.inputs.size() < numOwn)
    return void(b.refuse() << "has too few inputs");
  ValueRange all = b.inputs, handles = all.drop_back(numOwn - 1),
             numbers = all.take_back(numOwn - 1);
  if (!isHandleType(handles.front().getType()) ||
      !llvm::all_equal(handles.getTypes()))
    return void(b.refuse() << "needs resources of one type to choose from, not "
                           << handles.getTypes());
  if (llvm::any_of(numbers, [](Value number) {
        return !getElementType(number).isSignlessInteger();
      }))
    return void(b.refuse() << "needs signed integers to choose a resource");
  if (numbers.size() > 1) {
    Value axis = b.toIndex(b.withRank(numbers.back(), 0));
    b.require(b.isBelow(b.add(axis, b.index(1)), b.index(2)),
              "a list of resources has only one axis");
    if (b.getInt("batch_dims") != 0)
      b.refuse() << "cannot choose a resource with 'batch_dims'";
  }
  Value index = b.toIndex(b.withRank(numbers.front(), 0)),
        chosen = handles.front();
  b.require(b.isBelow(index, b.index(std::ssize(handles))),
            "the index is not in [0, " + Twine(handles.size()) + ")");
  for (int64_t i = 1; i < std::ssize(handles); ++i)
    chosen = b.select(b.equal(index, i), handles[i], chosen);
  b.setResult(chosen);
}
