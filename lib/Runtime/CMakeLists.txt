# Links no LLVM and exports only its C ABI.
add_library(DfOpsRuntime SHARED
  Barrier.cpp
  Combine.cpp
  Deadlock.cpp
  Explorer.cpp
  Family.cpp
  Fork.cpp
  Format.cpp
  Gpu/Cuda.cpp
  Gpu/Emulator.cpp
  Gpu/Gpu.cpp
  Gpu/Launch.cpp
  Gpu/Mirror.cpp
  Gpu/Storage.cpp
  Host/DLPack.cpp
  Host/Errors.cpp
  Host/Handles.cpp
  Host/Session.cpp
  Mutex.cpp
  Parallel.cpp
  Promise.cpp
  Queue.cpp
  Registry.cpp
  Rows.cpp
  Scalars.cpp
  Scheduler.cpp
  Scope.cpp
  SharedWork.cpp
  Spawn.cpp
  Strings.cpp
  Task.cpp
  Tensor.cpp
  ThreadPool.cpp
  Variable.cpp)
target_include_directories(DfOpsRuntime PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${DFOPS_DLPACK_INCLUDE_DIR}>"
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(DfOpsRuntime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(DfOpsRuntime PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
# Link-time optimisation takes its level from the link.
target_link_options(DfOpsRuntime PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
set_target_properties(DfOpsRuntime PROPERTIES
  SOVERSION 1
  INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# Generated code calls the maths library.
target_link_libraries(DfOpsRuntime INTERFACE m)
export_dfops_target(DfOpsRuntime Runtime)
