# The code is in libraries, since an executable cannot reuse their precompiled
# header.
add_dfops_library(DfOpsToolCommon INTERNAL
  Common/Progress.cpp
  Common/Tool.cpp
  LINK DfOpsDriver)

add_dfops_library(DfOpsOptMain INTERNAL
  dfops-opt/Opt.cpp
  LINK DfOpsToolCommon)
add_executable(dfops-opt dfops-opt/main.cpp)
target_link_libraries(dfops-opt PRIVATE DfOpsOptMain)

add_dfops_library(DfOpsRunMain INTERNAL
  dfops-run/Deaths.cpp
  dfops-run/Outcomes.cpp
  dfops-run/Report.cpp
  dfops-run/Run.cpp
  LINK DfOpsToolCommon)
target_compile_definitions(DfOpsRunMain PRIVATE DFOPS_VERSION="${PROJECT_VERSION}")
add_executable(dfops-run dfops-run/main.cpp)
target_link_libraries(dfops-run PRIVATE DfOpsRunMain)

add_executable(dfops-lsp-server dfops-lsp-server/main.cpp)
target_link_libraries(dfops-lsp-server PRIVATE DfOpsInitAll)

foreach(tool dfops-opt dfops-run dfops-lsp-server)
  export_dfops_target(${tool} Compiler)
endforeach()

add_library(DfOpsPlugin MODULE dfops-plugin/Plugin.cpp)
use_dfops_precompiled_header(DfOpsPlugin)
target_compile_definitions(DfOpsPlugin PRIVATE DFOPS_VERSION="${PROJECT_VERSION}")
target_link_libraries(DfOpsPlugin PRIVATE DfOpsInitAll)
set_target_properties(DfOpsPlugin PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS DfOpsPlugin DESTINATION ${CMAKE_INSTALL_LIBDIR})
