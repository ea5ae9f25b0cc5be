// Prints the DfOps name of each of TensorFlow's device names.

#include "DfOps/Dialect/DfOps/Device.h"

#include <iostream>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i) {
    std::optional<mlir::dfops::Device> device =
        mlir::dfops::Device::parse(argv[i]);
    std::cout << (device ? device->str() : "no device") << "\n";
  }
}
