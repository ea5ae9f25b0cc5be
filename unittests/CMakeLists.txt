find_package(GTest REQUIRED)

set(sources
  Runtime/BarrierTest.cpp
  Runtime/MutexTest.cpp
  Runtime/QueueTest.cpp
  Runtime/SessionTest.cpp
  Runtime/TensorTest.cpp)

add_executable(RuntimeTests ${sources})
target_link_libraries(RuntimeTests PRIVATE DfOpsRuntime)
target_link_options(RuntimeTests PRIVATE -fsanitize=leak)

# The same tests, with the runtime compiled in under ThreadSanitizer.
get_target_property(runtime_sources DfOpsRuntime SOURCES)
list(TRANSFORM runtime_sources PREPEND ${PROJECT_SOURCE_DIR}/lib/Runtime/)
add_executable(RuntimeTestsTSan ${sources} ${runtime_sources})
target_include_directories(RuntimeTestsTSan PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(RuntimeTestsTSan PRIVATE -fsanitize=thread -gline-tables-only)
target_link_options(RuntimeTestsTSan PRIVATE -fsanitize=thread)

foreach(target RuntimeTests RuntimeTestsTSan)
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
