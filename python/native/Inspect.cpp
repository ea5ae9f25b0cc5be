//===- Inspect.cpp - What the compiler can tell of a source ---------------===//

#include "Inspect.h"

#include "../../lib/CAPI/DelayFork.h"
#include "../../lib/CAPI/Flags.h"

#include "DfOps/Driver/DiagnosticPrinter.h"
#include "DfOps/Driver/Load.h"
#include "DfOps/InitAll.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace ::dfops::python;

static std::string describe(Location location) {
  if (auto file = location->findInstanceOf<FileLineColLoc>())
    return (file.getFilename().getValue() + ":" + Twine(file.getLine()) + ":" +
            Twine(file.getColumn()))
        .str();
  auto node = location->findInstanceOf<NameLoc>();
  return node ? node.getName().str() : "";
}

namespace {
/// A source in a context of its own.
class Parsed {
public:
  explicit Parsed(const Input &input) {
    for (const std::string &flag : input.flags)
      if (!flags.parse(flag))
        throw Refusal("'" + flag + "' is not a flag of the compiler");
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
    context.printOpOnDiagnostic(false);
    // The parser needs a null character at the end.
    Source copy = llvm::MemoryBuffer::getMemBufferCopy(input.text, input.name);
    if (!copy)
      throw std::bad_alloc();
    llvm::Expected<Source> source = prepareSource(std::move(copy));
    if (source)
      module =
          parseProgram(std::move(*source), flags.import, sources, &context);
    else
      emitError(UnknownLoc::get(&context), llvm::toString(source.takeError()));
  }

  void require(bool condition) const {
    if (!condition)
      throw Refusal(StringRef(printed).rtrim().str());
  }

  std::vector<Finding> takeFindings() {
    starts.push_back(printed.size());
    for (auto [i, finding] : llvm::enumerate(findings))
      finding.text = StringRef(printed).slice(starts[i], starts[i + 1]).rtrim();
    return std::move(findings);
  }

private:
  /// Fails, so that the printer gets it next.
  LogicalResult record(Diagnostic &diagnostic) {
    DiagnosticSeverity severity = diagnostic.getSeverity();
    findings.push_back({severity == DiagnosticSeverity::Error     ? "error"
                        : severity == DiagnosticSeverity::Warning ? "warning"
                                                                  : "remark",
                        describe(diagnostic.getLocation()), diagnostic.str(),
                        ""});
    starts.push_back(printed.size());
    return failure();
  }

  std::vector<Finding> findings;
  /// Where the text of each begins.
  std::vector<size_t> starts;
  std::string printed;
  llvm::raw_string_ostream stream{printed};
  llvm::SourceMgr sources;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  DiagnosticPrinter printer{sources, &context, stream};
  ScopedDiagnosticHandler recorder{
      &context, [this](Diagnostic &diagnostic) { return record(diagnostic); }};

public:
  Flags flags;
  /// Null if the source is refused.
  OwningOpRef<ModuleOp> module;
};
} // namespace

static void inspect(const Input &input, function_ref<void(Parsed &)> look) {
  std::exception_ptr failure;
  runOnLargeStack([&] {
    DelayFork whileCompiling;
    try {
      Parsed parsed(input);
      look(parsed);
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure)
    std::rethrow_exception(failure);
}

namespace dfops::python {

std::vector<Finding> check(const Input &input) {
  std::vector<Finding> findings;
  inspect(input, [&](Parsed &parsed) {
    if (parsed.module &&
        succeeded(checkProgram(*parsed.module, parsed.flags.compile)))
      (void)selectEntryPoints(*parsed.module, parsed.flags.compile);
    findings = parsed.takeFindings();
  });
  return findings;
}

std::string printIR(const Input &input, bool elidesLargeConstants) {
  std::string text;
  inspect(input, [&](Parsed &parsed) {
    parsed.require(bool(parsed.module));
    OpPrintingFlags style;
    if (elidesLargeConstants)
      style.elideLargeElementsAttrs().elideLargeResourceString();
    // The locations are the names of the nodes, and so part of the program.
    if (isGraphFile(input.name))
      style.enableDebugInfo().useLocalScope();
    llvm::raw_string_ostream stream(text);
    parsed.module->print(stream, style);
  });
  return text;
}

void draw(const Input &input, const std::string &path) {
  inspect(input, [&](Parsed &parsed) {
    parsed.require(bool(parsed.module));
    PassManager manager(parsed.module->getContext());
    manager.addPass(createDrawPass({path}));
    parsed.require(
        succeeded(checkProgram(*parsed.module, parsed.flags.compile)) &&
        succeeded(manager.run(*parsed.module)));
  });
}

} // namespace dfops::python
