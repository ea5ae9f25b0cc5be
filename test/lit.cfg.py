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
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.substitutions += [
    ("%python", sys.executable),
    ("%exit", f"{sys.executable} {config.test_source_root}/Inputs/status.py"),
    ("%root", config.dfops_source),
    ("%mlir_include", config.mlir_include),
    ("%run", f"{sys.executable} {config.test_source_root}/Inputs/run_checked.py"),
]
