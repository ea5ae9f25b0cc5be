//===- DfOpsDialect.cpp - Registration and generated code -----------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Dialect/DfOps/Families/Cluster.h"
#include "DfOps/Dialect/DfOps/Families/Slices.h"
#include "Syntax.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#include "DfOps/Dialect/DfOps/DfOpsDialect.cpp.inc"
#include "DfOps/Dialect/DfOps/DfOpsEnums.cpp.inc"
#include "DfOps/Dialect/DfOps/DfOpsInterfaces.cpp.inc"
#include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/DfOpsTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/DfOpsOps.cpp.inc"

namespace {

/// Raise the version whenever an op's operands or properties change, and
/// upgrade the older ones in `upgradeFromVersion`.
struct Bytecode : BytecodeDialectInterface {
  static constexpr uint64_t kVersion = 1;

  explicit Bytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const final {
    writer.writeVarInt(kVersion);
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const final {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version <= kVersion)
      return std::make_unique<DialectVersion>();
    reader.emitError()
        << "the file has version " << version
        << " of the dfops dialect, and this release reads up to version "
        << kVersion << "; use a newer DfOps";
    return nullptr;
  }
};

/// Scopes and devices follow calls, so no op means anything else once inlined.
struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

} // namespace

void DfOpsDialect::initialize() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/DfOpsTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/DfOpsOps.cpp.inc"
      >();
  registerAccumulators();
  registerLists();
  registerQueues();
  registerRandom();
  detail::registerCluster(*this);
  detail::registerSlices(*this);
  registerStaging();
  registerStrings();
  registerTables();
  addInterfaces<Bytecode, Inliner>();
}

Type DfOpsDialect::parseType(DialectAsmParser &parser) const {
  StringRef mnemonic = parser.getFullSymbolSpec().ltrim().take_while(
      [](char c) { return llvm::isAlnum(c) || c == '_'; });
  SMLoc start = parser.getCurrentLocation();
  auto syntax = typeSyntax.find((getNamespace() + "." + mnemonic).str());
  Type type;
  if (syntax == typeSyntax.end() ||
      !syntax->second.parse(parser, &mnemonic, type).has_value())
    parser.emitError(start)
        << "unknown type `" << mnemonic << "` in dialect `dfops`";
  return type;
}

void DfOpsDialect::printType(Type type, DialectAsmPrinter &printer) const {
  (void)typeSyntax.at(type.getAbstractType().getName()).print(type, printer);
}
