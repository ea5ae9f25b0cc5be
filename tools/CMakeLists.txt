# The code is in libraries, since an executable cannot reuse their precompiled
# header.
add_dfops_library(DfOpsToolCommon
  Common/DiagnosticPrinter.cpp
  Common/Tool.cpp
  LINK DfOpsImport DfOpsInitAll)

add_dfops_library(DfOpsOptMain
  dfops-opt/Opt.cpp
  LINK DfOpsToolCommon)
add_executable(dfops-opt dfops-opt/main.cpp)
target_link_libraries(dfops-opt PRIVATE DfOpsOptMain)

add_dfops_library(DfOpsRunMain
  dfops-run/HostTensor.cpp
  dfops-run/Npy.cpp
  dfops-run/Report.cpp
  dfops-run/Run.cpp
  dfops-run/Steps.cpp
  LINK DfOpsExecutionEngine DfOpsToolCommon)
target_compile_definitions(DfOpsRunMain PRIVATE DFOPS_VERSION="${PROJECT_VERSION}")
add_executable(dfops-run dfops-run/main.cpp)
target_link_libraries(dfops-run PRIVATE DfOpsRunMain)
