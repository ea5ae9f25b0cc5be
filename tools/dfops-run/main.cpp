//===- main.cpp - The entry point of dfops-run ----------------------------===//

#include "../Common/Tool.h"

int main(int argc, char **argv) {
  return mlir::dfops::runTool(mlir::dfops::runMain, argc, argv);
}
