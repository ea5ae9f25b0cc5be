// Compiles service.mlir, runs it on one thread and feeds it from another.

#include "dfops-c/Compiler.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void check(DfOpsError *error) {
  if (!error)
    return;
  fprintf(stderr, "error: %s %s\n", dfopsErrorLocation(error),
          dfopsErrorMessage(error));
  exit(1);
}

static DLTensor scalar(int64_t *number) {
  return (DLTensor){
      .data = number, .device = {kDLCPU, 0}, .dtype = {kDLInt, 64, 1}};
}

static void *serve(void *instance) {
  check(dfopsInstanceCall(instance, "serve", 0, NULL, 0, NULL));
  return NULL;
}

int main(int argc, char **argv) {
  DfOpsProgram *program;
  DfOpsSession *session;
  DfOpsInstance *instance;
  check(
      dfopsCompileFile(argc > 1 ? argv[1] : "service.mlir", 0, NULL, &program));
  check(dfopsSessionCreate(&session));
  check(dfopsSessionLoad(session, dfopsProgramModule(program), &instance));

  DfOpsHandle total, requests;
  check(dfopsSessionFind(session, DFOPS_VARIABLE, NULL, "total", NULL, &total));
  check(dfopsSessionFind(session, DFOPS_QUEUE, NULL, "requests", NULL,
                         &requests));
  int64_t number = 0;
  DLTensor tensor = scalar(&number);
  check(dfopsHandleAssign(&total, -1, &tensor));

  // Without this, whichever thread first waits alone would be in a deadlock.
  dfopsSessionAttachHost(session);
  pthread_t server;
  pthread_create(&server, NULL, serve, instance);
  for (number = 1; number <= 10; ++number)
    check(dfopsHandleEnqueue(&requests, -1, 1, &tensor));
  check(dfopsHandleClose(&requests, 0, -1));
  dfopsSessionDetachHost(session);
  pthread_join(server, NULL);

  DLManagedTensor *result;
  check(dfopsHandleRead(&total, -1, &result));
  printf("total: %" PRId64 "\n", *(int64_t *)result->dl_tensor.data);
  result->deleter(result);
  dfopsSessionDestroy(session);
  dfopsProgramDestroy(program);
}
