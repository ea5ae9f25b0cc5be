//===- Functions.cpp - Calls, returns and entry points --------------------===//
//
// A function borrows its tensor arguments and never writes them, and returns
// frozen tensors. So bufferization need not look through a call.
//
//===----------------------------------------------------------------------===//

#include "../Support/ModuleInfo.h"
#include "Lowering.h"

#include "DfOps/Conversion/Support/ABITypes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dfops;

static SmallVector<Type> getPortableTypes(TypeRange types) {
  return llvm::map_to_vector(types, getPortableType);
}

static Attribute encodeTypes(Builder &builder, TypeRange types) {
  return builder.getArrayAttr(
      llvm::map_to_vector(types, [&](Type type) -> Attribute {
        return builder.getDenseI64ArrayAttr(encodeType(type));
      }));
}

/// A function with portable arguments that calls `function`.
static func::FuncOp createWrapper(func::FuncOp function, SymbolTable &symbols) {
  RuntimeBuilder builder(function);
  builder.clearInsertionPoint();
  auto wrapper = func::FuncOp::create(
      builder, "entry",
      builder.getFunctionType(getPortableTypes(function.getArgumentTypes()),
                              function.getResultTypes()));
  symbols.insert(wrapper);
  builder.setInsertionPointToStart(wrapper.addEntryBlock());
  auto call =
      func::CallOp::create(builder, function,
                           builder.fromPortable(wrapper.getArguments(),
                                                function.getArgumentTypes()));
  func::ReturnOp::create(builder, call.getResults());
  return wrapper;
}

static void makeResultsPortable(ModuleOp module) {
  module.walk([](Operation *op) {
    RuntimeBuilder builder(op);
    if (isa<func::ReturnOp>(op)) {
      op->setOperands(builder.toPortable(op->getOperands()));
    } else if (auto call = dyn_cast<func::CallOp>(op)) {
      auto portable = func::CallOp::create(
          builder, call.getCalleeAttr(),
          getPortableTypes(call.getResultTypes()), call.getOperands());
      replace(call, builder.fromPortable(portable.getResults(),
                                         call.getResultTypes()));
    } else if (auto function = dyn_cast<func::FuncOp>(op);
               function && !function.isExternal()) {
      function.setType(
          builder.getFunctionType(function.getArgumentTypes(),
                                  getPortableTypes(function.getResultTypes())));
      function.removeResAttrsAttr();
      function.setAllArgAttrs(
          llvm::map_to_vector(function.getArgumentTypes(), [&](Type type) {
            return isDense(type)
                       ? builder.getDictionaryAttr(
                             builder.getNamedAttr("bufferization.writable",
                                                  builder.getBoolAttr(false)))
                       : builder.getDictionaryAttr({});
          }));
    }
  });
}

static void renameFunctions(ModuleOp module) {
  DenseMap<StringAttr, FlatSymbolRefAttr> renamed;
  for (auto function : module.getOps<func::FuncOp>()) {
    // Foreign code knows these by name.
    if (function.isExternal() ||
        (function->hasAttr(kThunkAttr) && function.isPublic()))
      continue;
    // No C symbol has a dot.
    std::string name;
    llvm::copy_if(function.getName().take_front(64), std::back_inserter(name),
                  [](char c) { return llvm::isAlnum(c) || c == '_'; });
    auto symbol = FlatSymbolRefAttr::get(module.getContext(),
                                         "fn" + std::to_string(renamed.size()) +
                                             "." + name);
    renamed[function.getSymNameAttr()] = symbol;
    function.setSymNameAttr(symbol.getAttr());
  }
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr old) {
    return std::pair(renamed.lookup_or(old.getAttr(), old), WalkResult::skip());
  });
  module.walk([&](Operation *op) {
    if (isa<ModuleOp, func::CallOp, func::ConstantOp, rt::BodyOp>(op))
      replacer.replaceElementsIn(op);
  });
}

void dfops::lowerFunctionBoundaries(ModuleOp module) {
  Builder builder(module);
  SymbolTable symbols(module);
  SmallVector<Attribute> entryPoints;
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    ArrayRef<Type> arguments = function.getArgumentTypes(),
                   results = function.getResultTypes();
    if (!isEntryPoint(function) || function->hasAttr(kThunkAttr))
      continue;
    func::FuncOp entry = llvm::any_of(arguments, isDense)
                             ? createWrapper(function, symbols)
                             : function;
    entryPoints.push_back(builder.getArrayAttr(
        {function.getSymNameAttr(), FlatSymbolRefAttr::get(entry),
         encodeTypes(builder, arguments), encodeTypes(builder, results)}));
  }
  module->setAttr(kEntryPointsAttr, builder.getArrayAttr(entryPoints));
  makeResultsPortable(module);
  renameFunctions(module);
}
