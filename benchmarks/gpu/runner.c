// Runs an object file of DfOps, named program.o, without LLVM.
//
// With no arguments, it calls each function that takes none, and prints its
// results or its error. With FUNCTION SIZE ROUNDS, it prints a workload's
// checksum and its microseconds per round.

#include "DfOps/Runtime/Session.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

extern const DfOpsModule program_module;

static void check(DfOpsError *error) {
  if (!error)
    return;
  fprintf(stderr, "error: %s\n", dfopsErrorMessage(error));
  exit(1);
}

static void print(void *stream, DfOpsString text) {
  fprintf(stream, " %.*s", (int)text.size, text.data);
}

static void test(DfOpsInstance *instance, const DfOpsFunction *function) {
  DLManagedTensor *results[function->numResults + 1];
  DfOpsError *error = dfopsInstanceCall(instance, function->name, 0, NULL,
                                        function->numResults, results);
  printf("%s:", function->name);
  if (error)
    printf(" error %d at %s: %s", dfopsErrorCode(error),
           dfopsErrorLocation(error), dfopsErrorMessage(error));
  for (int64_t i = 0; !error && i < function->numResults; ++i) {
    check(dfopsFormatTensor(&results[i]->dl_tensor, print, stdout));
    results[i]->deleter(results[i]);
  }
  printf("\n");
  dfopsErrorDestroy(error);
}

static double seconds(DfOpsInstance *instance, const char *name, int64_t size,
                      int64_t rounds, float *checksum) {
  DLTensor arguments[] = {
      {.data = &size, .device = {kDLCPU, 0}, .dtype = {kDLInt, 64, 1}},
      {.data = &rounds, .device = {kDLCPU, 0}, .dtype = {kDLInt, 64, 1}}};
  DLManagedTensor *result;
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  check(dfopsInstanceCall(instance, name, 2, arguments, 1, &result));
  clock_gettime(CLOCK_MONOTONIC, &end);
  *checksum = *(float *)result->dl_tensor.data;
  result->deleter(result);
  return (double)(end.tv_sec - start.tv_sec) +
         (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
}

int main(int argc, char **argv) {
  DfOpsSession *session;
  DfOpsInstance *instance;
  check(dfopsSessionCreate(&session));
  check(dfopsSessionLoad(session, &program_module, &instance));
  if (argc == 4) {
    int64_t size = atoll(argv[2]), rounds = atoll(argv[3]);
    float checksum;
    // Twice, to fill the pool.
    seconds(instance, argv[1], size, 1, &checksum);
    seconds(instance, argv[1], size, 1, &checksum);
    double shorter = seconds(instance, argv[1], size, rounds, &checksum);
    double longer = seconds(instance, argv[1], size, 2 * rounds, &checksum);
    printf("%g %g\n", checksum, (longer - shorter) / (double)rounds * 1e6);
  }
  for (int64_t i = 0; argc == 1 && i < program_module.numFunctions; ++i)
    if (program_module.functions[i].numArguments == 0)
      test(instance, &program_module.functions[i]);
  dfopsSessionDestroy(session);
}
