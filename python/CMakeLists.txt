# The wheel holds the package and the two libraries, as they are when installed.
install(DIRECTORY dfops DESTINATION . COMPONENT Wheel EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(TARGETS DfOpsCAPI DfOpsRuntime
  LIBRARY DESTINATION dfops/lib COMPONENT Wheel EXCLUDE_FROM_ALL NAMELINK_SKIP)
configure_file(pyproject.toml.in pyproject.toml @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pyproject.toml DESTINATION . COMPONENT Wheel EXCLUDE_FROM_ALL)

# Not the first python3 on the path, which may lack the system's packages.
find_program(DFOPS_PYTHON python3 HINTS /usr/bin)
file(GLOB modules CONFIGURE_DEPENDS dfops/*.py)
set(stage ${CMAKE_CURRENT_BINARY_DIR}/stage)
set(wheel ${PROJECT_BINARY_DIR}/dfops-${PROJECT_VERSION}-py3-none-linux_${CMAKE_SYSTEM_PROCESSOR}.whl)
add_custom_command(OUTPUT ${wheel}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
  COMMAND ${CMAKE_COMMAND} --install ${CMAKE_CURRENT_BINARY_DIR} --component Wheel --strip --prefix ${stage}
  COMMAND ${DFOPS_PYTHON} -m pip wheel --quiet --no-index --no-deps --no-build-isolation
    --wheel-dir ${PROJECT_BINARY_DIR} ${stage}
  DEPENDS DfOpsCAPI DfOpsRuntime ${modules} ${CMAKE_CURRENT_BINARY_DIR}/pyproject.toml)
add_custom_target(dfops-wheel DEPENDS ${wheel})
