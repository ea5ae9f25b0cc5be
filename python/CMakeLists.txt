# DfOpsPython makes the package in this folder of the build, on the system's
# MLIR. `static/` links it again for the wheel.

if(NOT DEFINED Python_EXECUTABLE)
  set(Python_EXECUTABLE ${DFOPS_PYTHON})
endif()
find_package(Python 3.11 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
# Where ./dev installs it.
file(GLOB site_packages CONFIGURE_DEPENDS ${PROJECT_BINARY_DIR}/venv/wheel/lib/*/site-packages/nanobind)
if(Python_FOUND)
  find_package(nanobind 3 CONFIG QUIET HINTS ${site_packages} ${Python_SITELIB})
endif()
if(NOT nanobind_FOUND)
  message(STATUS "Without Python's headers and nanobind 3, the Python package is not built")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/dfops)

add_dfops_library(DfOpsInspect INTERNAL
  native/Inspect.cpp
  LINK DfOpsDriver)

# An archive, so that both extensions share its objects.
add_library(DfOpsBindings STATIC
  native/Arguments.cpp
  native/Calls.cpp
  native/Compiler.cpp
  native/Jobs.cpp
  native/Results.cpp
  native/Session.cpp)
target_link_libraries(DfOpsBindings PUBLIC DfOpsInspect DfOpsOptMain DfOpsRunMain)
target_compile_definitions(DfOpsBindings PRIVATE NB_DOMAIN=dfops DFOPS_VERSION="${PROJECT_VERSION}")
add_dependencies(DfOpsBindings DfOpsIncGen)

function(add_dfops_extension target folder)
  set(native ${PROJECT_SOURCE_DIR}/python/native)
  nanobind_add_module(${target} STABLE_ABI NB_SUPPRESS_WARNINGS NOSTRIP NB_DOMAIN dfops
    ${native}/Module.cpp $<TARGET_OBJECTS:DfOpsCAPI> ${ARGN})
  target_link_libraries(${target} PRIVATE DfOpsRuntime)
  target_link_options(${target} PRIVATE LINKER:--version-script=${native}/Exports.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

add_dfops_extension(DfOpsPython ${package})
# The library that nanobind chose for this Python, with the flags for its ABI.
get_target_property(libraries DfOpsPython LINK_LIBRARIES)
list(FILTER libraries INCLUDE REGEX ^nanobind)
target_link_libraries(DfOpsBindings PUBLIC ${libraries})
set_target_properties(${libraries} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
set_target_properties(DfOpsBindings PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(DfOpsPython PRIVATE DfOpsBindings)

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py dfops/*.py dfops/*.pyi dfops/py.typed)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()

add_subdirectory(static)
