find_package(GTest REQUIRED)

# The runtime again, under each sanitizer. Tests may replace `operator new`, so the
# sanitizers' own is left out, and with it the check of vtables.
get_target_property(runtime_sources DfOpsRuntime SOURCES)
get_target_property(runtime_headers DfOpsRuntime PRECOMPILE_HEADERS)
list(TRANSFORM runtime_sources PREPEND ${PROJECT_SOURCE_DIR}/lib/Runtime/)
set(ASan -fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
set(TSan -fsanitize=thread)
foreach(sanitizer ASan TSan)
  set(library DfOpsRuntime${sanitizer})
  add_library(${library} STATIC ${runtime_sources})
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${library} SYSTEM PRIVATE ${DFOPS_MPI_INCLUDE_DIR})
  target_link_libraries(${library} PUBLIC $<TARGET_PROPERTY:DfOpsRuntime,LINK_LIBRARIES>)
  target_precompile_headers(${library} PRIVATE ${runtime_headers})
  target_compile_options(${library} PUBLIC ${${sanitizer}} -gline-tables-only)
  target_link_options(${library} PUBLIC ${${sanitizer}}
    LINKER:--wrap=fsync,--wrap=link,--wrap=rename,--wrap=unlink)
  set_target_properties(${library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

# Compiled once: the sanitizers are there to watch the runtime.
add_library(RuntimeTestCases OBJECT
  Runtime/BarrierTest.cpp
  Runtime/ContainerStateTest.cpp
  Runtime/CheckpointTest.cpp
  Runtime/FamilyTest.cpp
  Runtime/GpuTest.cpp
  Runtime/MutexTest.cpp
  Runtime/QueueTest.cpp
  Runtime/SchedulerTest.cpp
  Runtime/SessionTest.cpp
  Runtime/SharedStackTest.cpp
  Runtime/TensorTest.cpp)
target_include_directories(RuntimeTestCases PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_executable(RuntimeTests $<TARGET_OBJECTS:RuntimeTestCases>)
target_link_libraries(RuntimeTests PRIVATE DfOpsRuntimeASan)
# This one must see the tests' own accesses, which the runtime's locks protect.
get_target_property(test_sources RuntimeTestCases SOURCES)
add_executable(RuntimeTestsTSan ${test_sources})
target_link_libraries(RuntimeTestsTSan PRIVATE DfOpsRuntimeTSan)
set_target_properties(RuntimeTestsTSan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_custom_command(OUTPUT operations.o operations.h
  COMMAND dfops-run ${CMAKE_CURRENT_SOURCE_DIR}/Model/operations.mlir --emit-object=operations.o
  DEPENDS dfops-run Model/operations.mlir)
add_executable(ModelTests Model/LinearizabilityTest.cpp operations.o operations.h)
target_include_directories(ModelTests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ModelTests PRIVATE DfOpsRuntime)

foreach(target ModelTests RuntimeTests RuntimeTestsTSan)
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
