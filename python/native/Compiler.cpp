//===- Compiler.cpp - Sources, programs and the commands ------------------===//

#include "Bindings.h"
#include "Inspect.h"

#include "../../tools/Common/Progress.h"
#include "../../tools/Common/Tool.h"

#include "DfOps/Driver/Load.h"

#include <span>

using namespace ::dfops::python;

const DfOpsFunction &Program::findStep(const std::string &name) const {
  const DfOpsFunction *step =
      dfopsModuleFindFunction(getModule(), name.c_str());
  if (!step)
    raiseError(DFOPS_NOT_FOUND,
               "the program was not compiled with a step '" + name + "'");
  return *step;
}

/// The name of the file that was read, and its contents.
static nb::tuple readSource(const nb::str &path) {
  std::string name = encode(path);
  llvm::Expected<mlir::dfops::Source> source =
      withoutGil([&] { return mlir::dfops::readSource(name); });
  if (!source)
    raiseError(DFOPS_INVALID_ARGUMENT, llvm::toString(source.takeError()));
  return nb::make_tuple(
      decodeName((*source)->getBufferIdentifier()),
      nb::bytes((*source)->getBufferStart(), (*source)->getBufferSize()));
}

/// For each step, the names of what it feeds or fetches: by position, with None
/// where there is no name.
template <int64_t DfOpsFunction::*count, auto getName>
static nb::dict listPorts(const Program &program) {
  nb::dict steps;
  const DfOpsModule &module = *program.getModule();
  for (const DfOpsFunction &step :
       std::span(module.functions, module.numFunctions)) {
    if (std::string_view(step.name) == DFOPS_MODEL_INIT)
      continue;
    nb::list names;
    for (int64_t i = 0; i < step.*count; ++i) {
      const char *name = getName(program.code.get(), step.name, i);
      names.append(name ? nb::object(decodeName(name)) : nb::none());
    }
    steps[decodeName(step.name)] = names;
  }
  return steps;
}

namespace {
class Source {
public:
  Source(const nb::str &name, nb::bytes text, const nb::list &flags)
      : text(std::move(text)), input{encode(name),
                                     {this->text.c_str(), this->text.size()},
                                     encode(flags)} {}

  Program compile(bool observe) const {
    std::vector<const char *> flags;
    flags.reserve(input.flags.size() + 2);
    for (const std::string &flag : input.flags)
      flags.push_back(flag.c_str());
    if (observe)
      flags.insert(flags.end(), {"--observe", "--calls-in-turn"});
    DfOpsProgram *code = nullptr;
    raiseIfSet(withoutGil([&] {
      mlir::dfops::Progress progress("compiling");
      return dfopsCompileSource(input.name.c_str(),
                                {input.text.data(), int64_t(input.text.size())},
                                std::ssize(flags), flags.data(), &code);
    }));
    return {{code, dfopsProgramDestroy}};
  }

  nb::list listFindings() const {
    nb::list found;
    for (const Finding &each : inspect([&] { return check(input); }))
      found.append(nb::make_tuple(decode(each.severity), decode(each.location),
                                  decode(each.message), decode(each.text)));
    return found;
  }

  nb::str print(bool isShort) const {
    return decode(inspect([&] { return printIR(input, isShort); }));
  }

  void drawTo(const nb::str &path) const {
    inspect([&, name = encode(path)] { draw(input, name); });
  }

private:
  template <typename Look>
  static std::invoke_result_t<Look> inspect(Look look) {
    try {
      return withoutGil(look);
    } catch (const Refusal &refusal) {
      raiseError(DFOPS_INVALID_ARGUMENT, refusal.what());
    }
  }

  nb::bytes text;
  Input input;
};
} // namespace

/// Only for a process that does nothing else: a tool sets LLVM's global
/// options, and may exit.
template <int (*tool)(int, char **)>
static int runCommand(const nb::list &arguments) {
  std::vector<std::string> words;
  for (nb::handle word : arguments)
    words.emplace_back(nb::cast<nb::bytes>(word).c_str());
  std::vector<char *> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i)
    pointers[i] = words[i].data();
  return mlir::dfops::runTool(tool, int(words.size()), pointers.data());
}

void dfops::python::bindCompiler(nb::module_ &module) {
  module.attr("VERSION") = DFOPS_VERSION;
  module.def("read_source", readSource);
  module.def("run_main", runCommand<mlir::dfops::runMain>);
  module.def("opt_main", runCommand<mlir::dfops::optMain>);

  nb::class_<Program>(module, "Program")
      .def("list_feeds",
           listPorts<&DfOpsFunction::numArguments, dfopsProgramFeedName>)
      .def("list_fetches",
           listPorts<&DfOpsFunction::numResults, dfopsProgramFetchName>)
      .def("is_model",
           [](const Program &self) { return bool(self.getModelFolder()); })
      .def("get_warnings", [](const Program &self) {
        return decode(dfopsProgramWarnings(self.code.get()));
      });

  nb::class_<Source>(module, "Source")
      .def(nb::init<const nb::str &, nb::bytes, const nb::list &>())
      .def("compile", &Source::compile)
      .def("check", &Source::listFindings)
      .def("print", &Source::print)
      .def("draw", &Source::drawTo);
}
