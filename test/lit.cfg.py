import os
import sys

import lit.formats

config.name = "DfOps"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".pbtxt", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.dfops_source, "test")
config.test_exec_root = os.path.join(config.dfops_build, "test")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.dfops_build, "bin"), config.llvm_tools, os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = os.path.join(config.dfops_build, "python")
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["PIP_DISABLE_PIP_VERSION_CHECK"] = "1"
# The seeded tests do this many times their usual work, from this seed.
config.environment["DFOPS_EFFORT"] = os.environ.get("DFOPS_EFFORT", "1")
config.environment["DFOPS_SEED"] = os.environ.get("DFOPS_SEED", "1")
if int(config.environment["DFOPS_EFFORT"]) > 1:
    config.available_features.add("long")
cuda = os.environ.get("CUDA_HOME", "/usr/local/cuda")
config.environment["CUDA_HOME"] = cuda
if os.path.exists(f"{cuda}/bin/ptxas"):
    config.available_features.add("cuda-toolkit")
if os.path.exists("/dev/nvidiactl"):
    config.available_features.add("gpu")
# A Python with TensorFlow, PyTorch and JAX. `./dev test-long` sets it, and builds the wheel.
if frameworks := os.environ.get("DFOPS_FRAMEWORKS"):
    config.available_features.add("wheel")
    config.substitutions.append(("%frameworks", frameworks))
config.substitutions += [
    ("%cuda", cuda),
    ("%python", sys.executable),
    ("%exit", f"{sys.executable} {config.test_source_root}/Inputs/status.py"),
    ("%mpirun", "mpirun --allow-run-as-root --oversubscribe --quiet --timeout 120 -n"),
    ("%root", config.dfops_source),
    ("%build", config.dfops_build),
    ("%cc", config.c_compiler),
    ("%cxx", config.cxx_compiler),
    ("%installed", f"bash {config.test_source_root}/Inputs/installed.sh {config.dfops_build}"),
    ("%llvm_libs", os.path.join(config.llvm_tools, "..", "lib")),
    ("%mlir_include", config.mlir_include),
    ("%run", f"{sys.executable} {config.test_source_root}/Inputs/run_checked.py"),
]
