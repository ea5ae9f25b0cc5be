//===- Signatures.cpp - A function for each signature ---------------------===//

#include "Signatures.h"

#include "../Emitter/Steps.h"
#include "../Formats/Types.h"

#include "DfOps/Dialect/DfOps/DfOpsTypes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

using tf::model::TensorInfo;

namespace {

/// In the order of their names.
using Ports = std::map<std::string, TensorInfo>;

/// A sparse or ragged tensor is one port for each of its parts.
void addPorts(const std::string &name, const TensorInfo &info, Ports &ports) {
  if (info.has_composite_tensor()) {
    for (auto [i, part] : llvm::enumerate(info.composite_tensor().components()))
      addPorts(name + "/" + std::to_string(i), part, ports);
  } else if (info.has_coo_sparse()) {
    auto addPart = [&](const char *part, const std::string &tensor,
                       tf::DataType dtype) {
      ports[name + part].set_name(tensor);
      ports[name + part].set_dtype(dtype);
    };
    const TensorInfo::CooSparse &sparse = info.coo_sparse();
    addPart("/indices", sparse.indices_tensor_name(), tf::DT_INT64);
    addPart("/values", sparse.values_tensor_name(), info.dtype());
    addPart("/dense_shape", sparse.dense_shape_tensor_name(), tf::DT_INT64);
  } else {
    ports[name] = info;
  }
}

Ports getPorts(const google::protobuf::Map<std::string, TensorInfo> &infos) {
  Ports ports;
  for (const auto &entry : infos)
    addPorts(entry.first, entry.second, ports);
  return ports;
}

/// Otherwise it names a node to run.
bool isTensor(const TensorInfo &output) {
  return StringRef(output.name()).contains(':') ||
         output.dtype() != tf::DT_INVALID;
}

/// With the shape of the value that is fed, if that fits.
TensorType getInputType(const TensorInfo &info, Type element,
                        const std::optional<std::vector<int64_t>> &fed) {
  TensorType declared =
      info.has_tensor_shape()
          ? asTensorType(getValueType(info.tensor_shape(), element))
          : TensorType(UnrankedTensorType::get(element));
  if (!fed)
    return declared;
  TensorType given = asTensorType(getValueType(*fed, element));
  return succeeded(verifyCompatibleShape(given, declared)) ? given : declared;
}

} // namespace

LogicalResult SignatureImporter::import(StringRef name,
                                        const tf::model::SignatureDef &def) {
  Builder builder(getContext());
  auto refuse = [&] { return emitError(builder.getUnknownLoc()); };
  Ports inputs = getPorts(def.inputs()), outputs = getPorts(def.outputs());
  if (outputs.empty())
    return refuse() << "it has no outputs, and so names nothing to run";

  GraphImportOptions step = options;
  step.feeds.clear();
  SmallVector<Type> inputTypes;
  for (const auto &[port, info] : inputs) {
    Type element = convertDType(info.dtype(), getContext());
    if (!element || !isValueType(element))
      return refuse() << "its input '" << port << "' has the unsupported type "
                      << getDTypeName(info.dtype());
    auto fed = options.feeds.find(
        *inputNames.insert(getCanonicalTensorName(port)).first);
    TensorType type = getInputType(
        info, element, fed == options.feeds.end() ? std::nullopt : fed->second);
    inputTypes.push_back(hasRankZero(type) ? element : type);
    auto [feed, isNew] =
        step.feeds.try_emplace(getCanonicalTensorName(info.name()));
    if (!isNew)
      return refuse() << "two of its inputs feed '" << info.name() << "'";
    if (type.hasRank())
      feed->second = type.getShape().vec();
  }
  auto roots = llvm::map_to_vector(
      llvm::make_second_range(outputs), [](const TensorInfo &info) {
        return isTensor(info) ? getCanonicalTensorName(info.name())
                              : info.name();
      });
  if (llvm::any_of(roots, [](StringRef root) { return root.contains(','); }))
    return refuse() << "an output is not the name of a tensor";
  step.steps = {llvm::join(roots, ",")};
  OwningOpRef<ModuleOp> module = importSteps(graph, step, getContext());
  if (!module)
    return failure();

  // The arguments become the inputs, needed or not, in their order.
  auto function = module->lookupSymbol<func::FuncOp>(step.steps.front());
  Block &body = function.front();
  unsigned numNeeded = body.getNumArguments();
  llvm::StringMap<Value> needed;
  for (unsigned i = 0; i < numNeeded; ++i)
    needed[function.getArgAttrOfType<StringAttr>(i, kFeedAttr)] =
        body.getArgument(i);
  for (auto [input, declared] : llvm::zip_equal(inputs, inputTypes)) {
    std::string tensor = getCanonicalTensorName(input.second.name());
    Value old = needed.lookup(tensor);
    Value argument =
        body.addArgument(old ? old.getType() : declared, function.getLoc());
    if (old)
      old.replaceAllUsesWith(argument);
    needed.erase(tensor);
  }
  if (!needed.empty())
    return refuse() << "it needs the placeholder '"
                    << *llvm::min_element(needed.keys())
                    << "', which is none of its inputs";
  body.eraseArguments(0, numNeeded);
  function.removeArgAttrsAttr();
  function.setType(builder.getFunctionType(body.getArgumentTypes(),
                                           function.getResultTypes()));
  for (auto [i, port] : llvm::enumerate(llvm::make_first_range(inputs)))
    function.setArgAttr(i, kFeedAttr, builder.getStringAttr(port));
  unsigned numResults = 0;
  for (const auto &[port, info] : outputs)
    if (isTensor(info))
      function.setResultAttr(numResults++, kFetchAttr,
                             builder.getStringAttr(port));

  adoptCallees(*module, name);
  function->remove();
  function.setName(name);
  function->setLoc(NameLoc::get(function.getSymNameAttr()));
  symbols.insert(function);
  return success();
}

/// Signatures often call the same functions, which are then compiled once.
void SignatureImporter::adoptCallees(ModuleOp source, StringRef signature) {
  SymbolTable sourceSymbols(source);
  DenseMap<StringAttr, StringAttr> newNames;
  auto adopt = [&](auto &self, Operation *caller) -> void {
    caller->walk([&](func::CallOp call) {
      StringAttr name = call.getCalleeAttr().getAttr();
      StringAttr own =
          StringAttr::get(getContext(), name.getValue() + " of " + signature);
      // A recursive call finds this entry, so its function must take the name.
      if (newNames.try_emplace(name, own).second) {
        auto callee = sourceSymbols.lookup<func::FuncOp>(name);
        bool isRecursive = false;
        self(self, callee);
        callee.walk([&](func::CallOp inner) {
          isRecursive |= !symbols.lookup(inner.getCallee());
        });
        Operation *same = symbols.lookup(name);
        if (same && OperationEquivalence::isEquivalentTo(
                        same, callee, OperationEquivalence::IgnoreLocations)) {
          newNames[name] = name;
        } else {
          callee->remove();
          if (same || isRecursive)
            callee.setSymNameAttr(own);
          newNames[name] = symbols.insert(callee);
        }
      }
      call.setCalleeAttr(FlatSymbolRefAttr::get(newNames.lookup(name)));
    });
  };
  for (auto function : llvm::to_vector(source.getOps<func::FuncOp>()))
    if (function.isPublic())
      adopt(adopt, function);
}

LogicalResult SignatureImporter::add(StringRef name,
                                     const tf::model::SignatureDef &signature,
                                     DiagnosticSeverity severity) {
  if (symbols.lookup(name))
    return success();
  std::vector<Diagnostic> found;
  LogicalResult result = [&] {
    ScopedDiagnosticHandler collect(getContext(), [&](Diagnostic &diagnostic) {
      found.push_back(std::move(diagnostic));
      return success();
    });
    return import(name, signature);
  }();
  for (Diagnostic &original : found) {
    bool isError = original.getSeverity() == DiagnosticSeverity::Error;
    InFlightDiagnostic named = getContext()->getDiagEngine().emit(
        original.getLocation(), isError ? severity : original.getSeverity());
    if (isError)
      named << "the signature '" << name << "' cannot run: ";
    named << original.str();
    for (Diagnostic &note : original.getNotes())
      named.attachNote(note.getLocation()) << note.str();
  }
  return result;
}

LogicalResult SignatureImporter::verifyFeeds() const {
  for (const auto &feed : options.feeds) {
    if (inputNames.contains(getCanonicalTensorName(feed.first)))
      continue;
    StringRef name = feed.first;
    name.consume_back(":0");
    return emitError(UnknownLoc::get(getContext()))
           << "cannot feed '" << name
           << "': it is no input of these signatures; --list shows them";
  }
  return success();
}
