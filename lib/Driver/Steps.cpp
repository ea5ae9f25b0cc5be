//===- Steps.cpp - Matching inputs to functions ---------------------------===//

#include "DfOps/Driver/Steps.h"

#include "DfOps/Conversion/Support/ABITypes.h"
#include "DfOps/Dialect/DfOps/DfOpsTypes.h"
#include "DfOps/Driver/Npy.h"
#include "DfOps/Import/GraphDef.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::dfops;
using llvm::createStringError;
using llvm::Expected;
using llvm::formatv;

static Expected<HostTensor> readFile(StringRef path) {
  Expected<HostTensor> tensor = readNpy(path);
  if (!tensor)
    return createStringError("cannot read " + path + ": " +
                             llvm::toString(tensor.takeError()));
  return tensor;
}

Expected<Feeds> dfops::readFeeds(ArrayRef<std::string> specifications) {
  Feeds feeds;
  for (StringRef specification : specifications) {
    auto [name, path] = specification.split('=');
    if (name.empty() || path.empty())
      return createStringError("--feed takes NAME=FILE.npy, not '" +
                               specification + "'");
    path.consume_front("@");
    Expected<HostTensor> tensor = readFile(path);
    if (!tensor)
      return tensor.takeError();
    if (!feeds.emplace(getCanonicalTensorName(name), *tensor).second)
      return createStringError("'" + name + "' is fed twice");
  }
  return feeds;
}

static std::optional<APInt> parseBits(StringRef text, Type type) {
  if (auto floatType = dyn_cast<FloatType>(type)) {
    // APFloat takes an exponent without digits for zero.
    if (text.rtrim("+-").ends_with_insensitive("e"))
      return std::nullopt;
    APFloat value(floatType.getFloatSemantics());
    auto status = llvm::expectedToOptional(
        value.convertFromString(text, APFloat::rmNearestTiesToEven));
    return status && !(*status & APFloat::opOverflow)
               ? std::optional(value.bitcastToAPInt())
               : std::nullopt;
  }
  if (type.isInteger(1)) {
    bool isTrue = text.equals_insensitive("true") || text == "1";
    return isTrue || text.equals_insensitive("false") || text == "0"
               ? std::optional(APInt(8, isTrue))
               : std::nullopt;
  }
  unsigned width = 8 * dfopsElementSize(getDType(type));
  if (text.consume_front("+") && text.starts_with("-"))
    return std::nullopt;
  if (uint64_t value = 0; type.isUnsignedInteger())
    return !text.getAsInteger(10, value) && llvm::isUIntN(width, value)
               ? std::optional(APInt(width, value))
               : std::nullopt;
  int64_t value = 0;
  return !text.getAsInteger(10, value) && llvm::isIntN(width, value)
             ? std::optional(APInt(width, value, /*isSigned=*/true))
             : std::nullopt;
}

static Expected<HostTensor> parseInput(StringRef text, Type type) {
  if (text.consume_front("@"))
    return readFile(text);
  Type element = getElementTypeOrSelf(type);
  if (isa<StringType>(element))
    return HostTensor({text.str()}, {});
  if (auto ranked = dyn_cast<RankedTensorType>(type);
      ranked && ranked.getRank() > 0)
    return createStringError(
        formatv("a {0} is given as @FILE.npy, not as '{1}'", type, text));
  std::optional<APInt> bits = parseBits(text.trim(), element);
  if (!bits)
    return createStringError(
        formatv("'{0}' is not a value of type {1}", text, element));
  HostTensor tensor(getDType(type), ArrayRef<int64_t>());
  llvm::StoreIntToMemory(*bits, static_cast<uint8_t *>(tensor.get().data),
                         bits->getBitWidth() / 8);
  return tensor;
}

static Expected<HostTensor> checkType(Expected<HostTensor> tensor, Type type) {
  if (!tensor)
    return tensor;
  TensorType wanted = asTensorType(type);
  if (tensor->getDType() != getDType(type))
    return createStringError(formatv(
        "expected {0} elements, but the file holds {1}",
        getNumPyName(getDType(type)), getNumPyName(tensor->getDType())));
  if (wanted.hasRank() &&
      failed(verifyCompatibleShape(tensor->getShape(), wanted.getShape())))
    return createStringError(formatv("expected {0}, but the file holds {1}",
                                     type, tensor->describeType()));
  return tensor;
}

static Expected<func::FuncOp>
findFunction(ModuleOp module, SymbolTable &symbols, StringRef name) {
  auto function = symbols.lookup<func::FuncOp>(name);
  if (Operation *other = function ? nullptr : symbols.lookup(name))
    return createStringError(
        formatv("'{0}' is a '{1}'; a step must be a 'func.func'", name,
                other->getName().getStringRef()));
  if (!function || function.isExternal()) {
    SmallVector<std::string> known;
    for (auto other : module.getOps<func::FuncOp>())
      if (other.isPublic() && other.getName() != DFOPS_MODEL_INIT)
        known.push_back(("'" + other.getName() + "'").str());
    return createStringError(
        "there is no function '" + name + "'" +
        (known.empty()
             ? ""
             : "; choose one of " + llvm::join(known, ", ") + " with --step"));
  }
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                            function.getResultTypes()))
    if (!isValueType(type))
      return createStringError(
          formatv("'{0}' cannot be a step: its signature has a "
                  "{1}, and steps take and return only values",
                  name, type));
  return function;
}

static size_t countInputs(func::FuncOp function) {
  return llvm::count_if(llvm::seq(function.getNumArguments()), [&](unsigned i) {
    return !function.getArgAttrOfType<StringAttr>(i, kFeedAttr);
  });
}

/// Takes what it needs from the front of `inputs`.
static Expected<Step> bind(func::FuncOp function, ArrayRef<std::string> &inputs,
                           const Feeds &feeds) {
  Step step{function.getName().str(), {}, {}};
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto feedName = function.getArgAttrOfType<StringAttr>(i, kFeedAttr);
    auto feed =
        feedName ? feeds.find(getCanonicalTensorName(feedName)) : feeds.end();
    StringRef shortName = feedName ? feedName.getValue() : "";
    shortName.consume_back(":0");
    if (feedName && feed == feeds.end())
      return createStringError(
          formatv("step '{0}' needs a value for '{1}'; add --feed={1}=FILE.npy",
                  step.function, shortName));
    Expected<HostTensor> value = checkType(
        feedName ? feed->second : parseInput(inputs.consume_front(), type),
        type);
    if (!value) {
      std::string what =
          feedName ? formatv("feed '{0}'", shortName).str()
                   : formatv("argument {0} of '{1}'", i, step.function).str();
      return createStringError(what + ": " + llvm::toString(value.takeError()));
    }
    step.arguments.push_back(*value);
  }
  for (unsigned i = 0; i < function.getNumResults(); ++i) {
    auto name = function.getResultAttrOfType<StringAttr>(i, kFetchAttr);
    step.resultNames.push_back(name ? name.str() : "");
  }
  return step;
}

Expected<std::vector<Step>> dfops::planSteps(ModuleOp module,
                                             ArrayRef<std::string> names,
                                             ArrayRef<std::string> inputs,
                                             const Feeds &feeds) {
  SymbolTable symbols(module);
  SmallVector<func::FuncOp> functions;
  size_t numWanted = 0;
  bool canShare = !inputs.empty();
  for (const std::string &name : names) {
    Expected<func::FuncOp> function = findFunction(module, symbols, name);
    if (!function)
      return function.takeError();
    size_t count = countInputs(functions.emplace_back(*function));
    numWanted += count;
    canShare &= count == 0 || count == inputs.size();
  }
  canShare &= numWanted > 0;
  if (numWanted != inputs.size() && !canShare)
    return createStringError(
        formatv("expected {0} --input for the arguments of '{1}', but got {2}",
                numWanted, llvm::join(names, "', '"), inputs.size()));

  std::vector<Step> steps;
  ArrayRef<std::string> remaining = inputs;
  for (func::FuncOp function : functions) {
    if (canShare)
      remaining = inputs;
    Expected<Step> step = ::bind(function, remaining, feeds);
    if (!step)
      return step.takeError();
    steps.push_back(std::move(*step));
  }
  return steps;
}

void dfops::listSteps(ModuleOp module, raw_ostream &stream) {
  auto print = [&](ArrayRef<Type> types, ArrayAttr attributes, StringRef key) {
    stream << "(";
    llvm::interleaveComma(llvm::seq(types.size()), stream, [&](size_t i) {
      if (auto name =
              attributes
                  ? cast<DictionaryAttr>(attributes[i]).getAs<StringAttr>(key)
                  : nullptr)
        stream << name.getValue() << ": ";
      stream << types[i];
    });
    stream << ")";
  };
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!isEntryPoint(function) || function.getName() == DFOPS_MODEL_INIT)
      continue;
    stream << function.getName();
    print(function.getArgumentTypes(), function.getArgAttrsAttr(), kFeedAttr);
    stream << " -> ";
    print(function.getResultTypes(), function.getResAttrsAttr(), kFetchAttr);
    stream << "\n";
  }
}
