// Tests the C API from C. It prints each error that it expects, for FileCheck.

#include "dfops-c/Dialect.h"

#include "mlir-c/Pass.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) REQUIRE(report(call) == DFOPS_OK)
#define FAILS(call, code) REQUIRE(report(call) == DFOPS_##code)

static void require(int condition, const char *text, int line) {
  if (condition)
    return;
  fprintf(stderr, "line %d: %s\n", line, text);
  exit(1);
}

static DfOpsStatus report(DfOpsError *error) {
  DfOpsStatus code = dfopsErrorCode(error);
  if (error)
    printf("%s: %s\n", dfopsErrorLocation(error), dfopsErrorMessage(error));
  dfopsErrorDestroy(error);
  return code;
}

static DLTensor tensor(void *data, DfOpsDType dtype, int rank, int64_t *shape) {
  return (DLTensor){data,  {kDLCPU, 0}, rank, dfopsGetDLDataType(dtype),
                    shape, NULL,        0};
}

/// Consumes the tensor.
static int64_t element(DLManagedTensor *result, int position) {
  int64_t value = ((int64_t *)result->dl_tensor.data)[position];
  result->deleter(result);
  return value;
}

static DfOpsError *compile(const char *text, const char *flag,
                           DfOpsProgram **program) {
  return dfopsCompileSource("text.mlir",
                            (DfOpsString){text, (int64_t)strlen(text)},
                            flag != NULL, &flag, program);
}

static DfOpsSession *session;
static DfOpsInstance *instance;

static DfOpsHandle find(DfOpsResourceKind kind, const char *name) {
  DfOpsHandle handle;
  OK(dfopsSessionFind(session, kind, NULL, name, NULL, &handle));
  return handle;
}

/// Through MLIR's own C API.
static DfOpsProgram *compileModule(const char *path) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  dfopsRegisterAll(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  MlirModule module = mlirModuleCreateParseFromFile(
      context, mlirStringRefCreateFromCString(path));
  MlirPassManager passes = mlirPassManagerCreate(context);
  MlirStringRef pipeline = mlirStringRefCreateFromCString("dfops-optimize");
  REQUIRE(mlirLogicalResultIsSuccess(mlirOpPassManagerAddPipeline(
      mlirPassManagerGetAsOpPassManager(passes), pipeline, NULL, NULL)));
  REQUIRE(mlirLogicalResultIsSuccess(
      mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module))));
  REQUIRE(
      mlirDialectHandleGetNamespace(mlirGetDialectHandle__dfops__()).length ==
      strlen("dfops"));
  DfOpsProgram *program;
  OK(dfopsCompileModule(module, 0, NULL, &program));
  mlirPassManagerDestroy(passes);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
  return program;
}

static void *incrementOften(void *unused) {
  for (int i = 0; i < 10000; ++i)
    OK(dfopsInstanceCall(instance, "increment", 0, NULL, 0, NULL));
  return unused;
}

static void testThreadsAndVariables(void) {
  DfOpsHandle count = find(DFOPS_VARIABLE, "count");
  DLManagedTensor *result;
  FAILS(dfopsHandleRead(&count, -1, &result), FAILED_PRECONDITION);
  int64_t start = 5;
  DLTensor value = tensor(&start, DFOPS_I64, 0, NULL);
  OK(dfopsHandleAssign(&count, -1, &value));
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    pthread_create(&threads[i], NULL, incrementOften, NULL);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], NULL);
  OK(dfopsHandleRead(&count, -1, &result));
  REQUIRE(element(result, 0) == 40005);
}

static void testTensors(void) {
  int64_t data[] = {1, 2, 3, 4}, shape[] = {2}, strides[] = {-2};
  DLTensor given = tensor(data, DFOPS_I64, 1, shape);
  DfOpsHandle kept = find(DFOPS_VARIABLE, "kept");
  DLManagedTensor *result;
  OK(dfopsInstanceCall(instance, "keep", 1, &given, 1, &result));
  // Neither the argument nor the result is the variable's memory.
  data[0] = ((int64_t *)result->dl_tensor.data)[0] = 9;
  result->deleter(result);
  OK(dfopsHandleRead(&kept, -1, &result));
  REQUIRE(element(result, 0) == 1);

  given.strides = strides;
  given.byte_offset = 3 * sizeof(int64_t);
  OK(dfopsInstanceCall(instance, "keep", 1, &given, 1, &result));
  REQUIRE(element(result, 1) == 2);

  FAILS(dfopsInstanceCall(instance, "keep", 0, NULL, 1, &result),
        INVALID_ARGUMENT);
  FAILS(dfopsInstanceCall(instance, "lose", 0, NULL, 0, NULL), NOT_FOUND);
  DLTensor wrong[] = {
      tensor(data, DFOPS_F32, 1, shape), tensor(data, DFOPS_I64, 0, NULL),
      tensor(NULL, DFOPS_I64, 1, shape), tensor(data, DFOPS_I64, 1, strides)};
  for (int i = 0; i < 4; ++i)
    FAILS(dfopsInstanceCall(instance, "keep", 1, &wrong[i], 1, &result),
          INVALID_ARGUMENT);
}

static void testQueuesAndBarriers(void) {
  DfOpsHandle queue = find(DFOPS_QUEUE, "started"),
              barrier = find(DFOPS_BARRIER, "pairs");
  int64_t data[] = {7, 8}, shape[] = {2}, size;
  DLTensor batch = tensor(data, DFOPS_I64, 1, shape);
  DLManagedTensor *results[3];
  FAILS(dfopsHandleDequeue(&queue, 0, 1, results), DEADLINE_EXCEEDED);
  FAILS(dfopsHandleDequeue(&queue, -1, 1, results), ABORTED);
  FAILS(dfopsHandleRead(&queue, -1, results), INVALID_ARGUMENT);
  OK(dfopsHandleEnqueueMany(&queue, -1, 1, &batch));
  OK(dfopsHandleDequeueMany(&queue, 2, 0, -1, 1, results));
  REQUIRE(element(results[0], 1) == 8);

  DfOpsString words[] = {{"a\0b", 3}, {"", 0}};
  DLTensor keys = tensor(words, DFOPS_STRING, 1, shape);
  OK(dfopsHandleInsertMany(&barrier, 0, &keys, &batch));
  OK(dfopsHandleSize(&barrier, &size));
  REQUIRE(size == 2);
  OK(dfopsHandleClose(&barrier, 0, -1));
  OK(dfopsHandleTakeMany(&barrier, 5, DFOPS_ALLOW_SMALL_BATCH, -1, 3, results));
  DfOpsString *taken = results[1]->dl_tensor.data;
  REQUIRE(taken[0].size == 3 && memcmp(taken[0].data, "a\0b", 3) == 0);
  results[1]->deleter(results[1]);
  REQUIRE(element(results[0], 0) == INT64_MIN && element(results[2], 0) == 7);
}

static void *spin(void *unused) {
  FAILS(dfopsInstanceCall(instance, "spin_under_guard", 0, NULL, 0, NULL),
        CANCELLED);
  return unused;
}

static void testGuardAndCancellation(void) {
  DfOpsHandle count = find(DFOPS_VARIABLE, "count"),
              started = find(DFOPS_QUEUE, "started");
  DLManagedTensor *result;
  pthread_t spinner;
  dfopsSessionAttachHost(session);
  pthread_create(&spinner, NULL, spin, NULL);
  OK(dfopsHandleDequeue(&started, -1, 1, &result));
  result->deleter(result);
  FAILS(dfopsHandleRead(&count, 0, &result), DEADLINE_EXCEEDED);
  dfopsSessionCancel(session);
  pthread_join(spinner, NULL);
  dfopsSessionDetachHost(session);
  OK(dfopsHandleRead(&count, 0, &result));
  REQUIRE(element(result, 0) == 40005);
}

#define READ_COUNT(guard, type)                                                \
  "func.func @main() -> " type " { %m = dfops.mutex \"guard\"\n"               \
  "%v = dfops.var_handle \"count\" " guard " : !dfops.var<" type ">\n"         \
  "%l = dfops.mutex_lock %m %x = dfops.read %v : !dfops.var<" type ">\n"       \
  "dfops.consume_mutex_lock %l return %x : " type " }"

/// Returns a program that the session has loaded.
static DfOpsProgram *testModulesAndSessions(void) {
  DfOpsProgram *program;
  DfOpsInstance *second;
  const char *clashes[] = {READ_COUNT("guarded_by %m", "f32"),
                           READ_COUNT("", "i64")};
  for (int i = 0; i < 2; ++i) {
    OK(compile(clashes[i], NULL, &program));
    FAILS(dfopsSessionLoad(session, dfopsProgramModule(program), &second),
          INVALID_ARGUMENT);
    dfopsProgramDestroy(program);
  }
  FAILS(compile(clashes[1], "--werror", &program), INVALID_ARGUMENT);
  FAILS(compile("", "--fast", &program), INVALID_ARGUMENT);
  FAILS(dfopsCompileFile("missing.mlir", 0, NULL, &program), INVALID_ARGUMENT);

  DLManagedTensor *result;
  DfOpsSession *other;
  OK(compile(READ_COUNT("guarded_by %m", "i64"), NULL, &program));
  OK(dfopsSessionCreate(&other));
  OK(dfopsSessionLoad(other, dfopsProgramModule(program), &second));
  FAILS(dfopsInstanceCall(second, "main", 0, NULL, 1, &result),
        FAILED_PRECONDITION);
  dfopsSessionDestroy(other);
  OK(dfopsSessionLoad(session, dfopsProgramModule(program), &second));
  OK(dfopsInstanceCall(second, "main", 0, NULL, 1, &result));
  REQUIRE(element(result, 0) == 40005);
  return program;
}

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  DfOpsProgram *program = compileModule(argv[1]);
  OK(dfopsSessionCreate(&session));
  OK(dfopsSessionLoad(session, dfopsProgramModule(program), &instance));
  testThreadsAndVariables();
  testTensors();
  testQueuesAndBarriers();
  testGuardAndCancellation();
  DfOpsProgram *second = testModulesAndSessions();
  dfopsSessionDestroy(session);
  dfopsProgramDestroy(program);
  dfopsProgramDestroy(second);
}
