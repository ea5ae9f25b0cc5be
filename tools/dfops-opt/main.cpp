//===- main.cpp - The entry point of dfops-opt ----------------------------===//

#include "../Common/Tool.h"

int main(int argc, char **argv) {
  return mlir::dfops::runTool(mlir::dfops::optMain, argc, argv);
}
