// python_calls FILE FUNCTION COUNT: the seconds that so many calls through the
// C API take.

#include "dfops-c/Compiler.h"

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>

static void check(DfOpsError *error) {
  if (!error)
    return;
  std::fprintf(stderr, "%s\n", dfopsErrorMessage(error));
  std::exit(1);
}

int main(int, char **argv) {
  DfOpsProgram *program = nullptr;
  DfOpsSession *session = nullptr;
  DfOpsInstance *instance = nullptr;
  check(dfopsCompileFile(argv[1], 0, nullptr, &program));
  check(dfopsSessionCreate(&session));
  check(dfopsSessionLoad(session, dfopsProgramModule(program), &instance));

  bool adds = std::string_view(argv[2]) == "add";
  std::array<int64_t, 2> zeros = {};
  int64_t size = 4;
  DLTensor argument = {};
  argument.data = zeros.data();
  argument.device = {kDLCPU, 0};
  argument.ndim = adds ? 0 : 1;
  argument.dtype = dfopsGetDLDataType(adds ? DFOPS_I64 : DFOPS_F32);
  argument.shape = &size;
  std::array arguments = {argument, argument};

  auto start = std::chrono::steady_clock::now();
  for (long left = std::atol(argv[3]); left > 0; --left) {
    DLManagedTensor *result = nullptr;
    check(dfopsInstanceCall(instance, argv[2], adds ? 2 : 1, arguments.data(),
                            1, &result));
    result->deleter(result);
  }
  std::chrono::duration<double> taken =
      std::chrono::steady_clock::now() - start;
  std::printf("%.9f\n", taken.count());
}
