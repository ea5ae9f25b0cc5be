# The same runner, failing if a program leaks memory.
add_executable(dfops-run-leak-checked ../tools/dfops-run/main.cpp)
target_link_libraries(dfops-run-leak-checked PRIVATE DfOpsRunMain)
target_link_options(dfops-run-leak-checked PRIVATE -fsanitize=leak)

# Not the first python3 on the path, which may lack the system's NumPy.
find_program(DFOPS_PYTHON python3 HINTS /usr/bin REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)
file(CONFIGURE OUTPUT llvm-tools-dir CONTENT "${LLVM_TOOLS_BINARY_DIR}")

add_custom_target(check-dfops
  COMMAND ${DFOPS_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run_tests.py ${PROJECT_BINARY_DIR}
  DEPENDS dfops-opt dfops-run dfops-run-leak-checked RuntimeTests RuntimeTestsTSan
  USES_TERMINAL)
