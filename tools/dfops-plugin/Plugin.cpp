//===- Plugin.cpp - DfOps in the stock mlir-opt ---------------------------===//

#include "DfOps/InitAll.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "DfOps", DFOPS_VERSION,
          [](mlir::DialectRegistry *registry) {
            mlir::dfops::registerDialects(*registry);
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "DfOps", DFOPS_VERSION,
          mlir::dfops::registerPasses};
}
