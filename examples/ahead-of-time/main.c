// Runs tickets.mlir from the object file that dfops-run made of it.

#include "tickets.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
  DfOpsSession *session = NULL;
  DfOpsInstance *instance;
  DLManagedTensor *sum;
  DfOpsError *error;
  if ((error = dfopsSessionCreate(&session)) ||
      (error = dfopsSessionLoad(session, &tickets_module, &instance)) ||
      (error = tickets_main(instance, &sum))) {
    fprintf(stderr, "error: %s\n", dfopsErrorMessage(error));
    return 1;
  }
  printf("%" PRId64 "\n", *(int64_t *)sum->dl_tensor.data);
  sum->deleter(sum);
  dfopsSessionDestroy(session);
}
