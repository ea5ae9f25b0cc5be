//===- Fuzz.cpp - A seeded mutation fuzzer --------------------------------===//
//
// Usage: dfops-fuzz LAST_INPUT ROUNDS FILE...
//
// Mutates the files, and feeds them to what DfOps parses itself. Each input is
// first written to LAST_INPUT, where a crash leaves it.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Dialect/DfOps/Device.h"
#include "DfOps/Driver/Compile.h"
#include "DfOps/Driver/Load.h"
#include "DfOps/InitAll.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include <fstream>
#include <random>

using namespace mlir;
using namespace mlir::dfops;

namespace {
constexpr StringRef kOddWords[] = {"0",
                                   "1",
                                   "2",
                                   "-1",
                                   "-2",
                                   "65",
                                   "2147483648",
                                   "9223372036854775807",
                                   "-9223372036854775808",
                                   "99999999999999999999",
                                   "?",
                                   "*",
                                   "\"\"",
                                   "\"\\00\"",
                                   "^",
                                   ":",
                                   ",",
                                   "/",
                                   "é",
                                   "i1",
                                   "i128",
                                   "f80",
                                   "index",
                                   "none",
                                   "DT_STRING",
                                   "DT_BOOL",
                                   "DT_COMPLEX64",
                                   "DT_RESOURCE",
                                   "gpu",
                                   "tensor<*xf32>"};

class Mutator {
public:
  explicit Mutator(unsigned seed) : random(seed) {}

  size_t below(size_t bound) { return random() % std::max<size_t>(bound, 1); }

  std::string mutate(std::string text) {
    for (size_t n = 1 + below(2); n > 0 && !text.empty(); --n) {
      bool isLine = below(4) == 0;
      StringRef target = pick(text, isLine), other = pick(text, isLine);
      size_t at = target.begin() - text.data();
      // A word that starts alike is likely to parse in the same place.
      for (int tries = 0; tries < 50 && !isLine &&
                          (other == target || !startAlike(other, target));
           ++tries)
        other = pick(text, isLine);
      if (size_t choice = below(10); choice == 0)
        text[below(text.size())] = char(random());
      else if (choice == 1)
        text.erase(at, below(8) ? target.size() : std::string::npos);
      else
        text.replace(at, target.size(),
                     (choice < 5 && !isLine
                          ? kOddWords[below(std::size(kOddWords))]
                          : other)
                         .str());
    }
    return text;
  }

private:
  static bool startAlike(StringRef lhs, StringRef rhs) {
    return !lhs.empty() && !rhs.empty() &&
           (lhs[0] == rhs[0] ||
            (llvm::isDigit(lhs[0]) && llvm::isDigit(rhs[0])));
  }

  StringRef pick(StringRef text, bool isLine) {
    auto ends = [&](char c) {
      return isLine ? c == '\n'
                    : !llvm::isAlnum(c) && !StringRef("_%\"!.").contains(c);
    };
    size_t begin = below(text.size());
    while (begin > 0 && ends(text[begin]))
      --begin;
    while (begin > 0 && !ends(text[begin - 1]))
      --begin;
    return text.drop_front(begin).take_until(ends);
  }

  std::mt19937 random;
};

void require(bool condition, const Twine &problem) {
  if (!condition)
    llvm::report_fatal_error(problem, /*gen_crash_diag=*/false);
}

/// Upstream's parser crashes on a malformed list of `dimensions`.
bool changesLinalg(StringRef original, StringRef mutated) {
  return llvm::any_of(llvm::split(mutated, '\n'), [&](StringRef line) {
    return line.contains("linalg.") && !original.contains((line + "\n").str());
  });
}

void checkDevice(StringRef name) {
  if (std::optional<Device> device = Device::parse(name))
    require(Device::parse(device->str()) == device,
            "a device's name does not read back: " + name);
}

/// Returns whether the input was accepted.
bool checkProgramText(StringRef name, StringRef text,
                      const GraphImportOptions &options, MLIRContext &context) {
  bool sawError = false;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    sawError |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
  });
  llvm::SourceMgr sources;
  std::optional<Source> source = llvm::expectedToOptional(
      prepareSource(llvm::MemoryBuffer::getMemBufferCopy(text, name)));
  if (!source)
    return false;
  OwningOpRef<ModuleOp> module =
      parseProgram(std::move(*source), options, sources, &context);
  require(module || sawError, "an input was refused without a word");
  if (!module)
    return false;
  require(succeeded(verify(*module)), "the module is invalid");
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  module->print(stream);
  // Upstream accepts `@""`, but cannot print it.
  require(text.contains("@\"\"") ||
              parseSourceString<ModuleOp>(printed, &context),
          "what was printed does not parse");
  return succeeded(checkProgram(*module));
}
} // namespace

int main(int argc, char **argv) {
  require(argc > 3, "usage: dfops-fuzz LAST_INPUT ROUNDS FILE...");
  auto setting = [](const char *name) {
    return std::getenv(name) ? std::atoi(std::getenv(name)) : 1;
  };
  Mutator mutator(setting("DFOPS_SEED"));
  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  int numRounds = std::atoi(argv[2]) * setting("DFOPS_EFFORT"), numAccepted = 0;
  for (int round = 0; round < numRounds; ++round) {
    checkDevice(mutator.mutate("/job:a/replica:0/task:1/device:GPU:12"));
    StringRef path = argv[3 + mutator.below(argc - 3)];
    std::string text = llvm::cantFail(readSource(path))->getBuffer().str();
    GraphImportOptions options;
    if (isGraphFile(path) && mutator.below(8) == 0)
      options.steps = {mutator.mutate("init,next:0,next,counter:0")};
    else if (std::string mutated = mutator.mutate(text);
             !changesLinalg(text, mutated))
      text = mutated;
    std::ofstream(argv[1]) << text;
    numAccepted += checkProgramText(path, text, options, context);
  }
  require(0 < numAccepted && numAccepted < numRounds,
          "the mutations reach too little");
  llvm::outs() << numAccepted << " of " << numRounds << " inputs accepted\n";
}
