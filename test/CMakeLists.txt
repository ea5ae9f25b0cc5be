# The same runner, failing if a program leaks memory.
add_executable(dfops-run-leak-checked ../tools/dfops-run/main.cpp)
target_link_libraries(dfops-run-leak-checked PRIVATE DfOpsRunMain)
target_link_options(dfops-run-leak-checked PRIVATE -fsanitize=leak)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)
file(CONFIGURE OUTPUT llvm-tools-dir CONTENT "${LLVM_TOOLS_BINARY_DIR}")

add_dfops_library(DfOpsFuzzMain INTERNAL Trust/Inputs/Fuzz.cpp LINK DfOpsDriver)
add_executable(dfops-fuzz ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(dfops-fuzz PRIVATE DfOpsFuzzMain)

# Generates the files that MLIR's add_mlir_dialect would.
macro(generate_dialect source name namespace)
  set(LLVM_TARGET_DEFINITIONS ${source})
  set(TABLEGEN_OUTPUT "")
  foreach(part "Dialect;dialect" "Types;typedef" ";op")
    list(GET part 0 suffix)
    list(GET part 1 kind)
    foreach(half "h;decls" "cpp;defs")
      list(POP_FRONT half extension contents)
      mlir_tablegen(${name}${suffix}.${extension}.inc -gen-${kind}-${contents}
        -dialect=${namespace} -typedefs-dialect=${namespace}
        EXTRA_INCLUDES ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
    endforeach()
  endforeach()
endmacro()

generate_dialect(Check/Inputs/Mail.td Mail mail)
add_dfops_library(DfOpsMailMain INTERNAL Check/Inputs/Mail.cpp ${TABLEGEN_OUTPUT}
  LINK DfOpsTransforms)
target_include_directories(DfOpsMailMain SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_executable(mail-opt ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(mail-opt PRIVATE DfOpsMailMain)

generate_dialect(../examples/downstream/Sem.td Sem sem)
add_dfops_library(DfOpsSemMain INTERNAL ../examples/downstream/Sem.cpp ${TABLEGEN_OUTPUT}
  LINK DfOpsDriver)
target_include_directories(DfOpsSemMain SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_executable(sem-run ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(sem-run PRIVATE DfOpsSemMain)
target_link_options(sem-run PRIVATE -fsanitize=leak LINKER:--export-dynamic-symbol=semAcquire)

# A test links each of these with a program's instrumented code.
foreach(sanitizer ASan TSan)
  add_library(Inject${sanitizer} STATIC Trust/Inputs/Inject.cpp)
  target_link_libraries(Inject${sanitizer} PRIVATE DfOpsRuntime${sanitizer})
endforeach()

add_executable(capi-test Embed/Inputs/capi.c)
target_include_directories(capi-test SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_link_libraries(capi-test PRIVATE DfOpsCAPI MLIRCAPIIR MLIR LLVM Threads::Threads)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
set(examples ${PROJECT_SOURCE_DIR}/examples)
add_custom_command(OUTPUT tickets.h tickets.o
  COMMAND dfops-run ${examples}/tickets.mlir --emit-object=tickets.o DEPENDS dfops-run)
add_library(DfOpsLintOnly OBJECT EXCLUDE_FROM_ALL
  ${examples}/ahead-of-time/main.c ${examples}/c-api/main.c
  ${examples}/driver/main.cpp ${examples}/fetch-content/main.cpp ../benchmarks/gpu/runner.c
  ../benchmarks/python_calls.cpp Gpu/Inputs/CudaApiCheck.cpp Gpu/Inputs/FakeCuda.cpp)
target_include_directories(DfOpsLintOnly SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(DfOpsLintOnly PRIVATE DfOpsMLIR)

add_custom_target(dfops-test-depends ALL DEPENDS tickets.h
  InjectASan InjectTSan DfOpsPlugin ModelTests RuntimeTests RuntimeTestsTSan capi-test dfops-fuzz
  dfops-lsp-server dfops-opt dfops-run dfops-run-leak-checked dfops-reference mail-opt sem-run)
if(TARGET DfOpsPython)
  add_dependencies(dfops-test-depends DfOpsPython)
endif()
add_custom_target(check-dfops
  COMMAND ${DFOPS_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run_tests.py ${PROJECT_BINARY_DIR}
  DEPENDS dfops-test-depends
  USES_TERMINAL)
