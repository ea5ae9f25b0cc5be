"""Packs the GPU tests and benchmarks for a machine that has a GPU and no LLVM.

Usage: pack_gpu.py BUILD_DIR OUT.tar.gz. Each test must print there what it prints here, emulated.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "benchmarks/gpu"
# By name: a program and its flags. The last ones put ordinary tests on the GPU.
TESTS = {
    "parallel": ["test/Gpu/parallel.mlir"],
    "tensors": ["test/Gpu/tensors.mlir"],
    "replay_buffer": ["examples/replay_buffer.mlir"],
    "element_types": ["test/Run/element-types.mlir", "--default-device=gpu:0"],
    "variables": ["test/Run/variables.mlir", "--default-device=gpu:0"],
}


def link(build: Path, program: list[str], executable: Path) -> None:
    compiled = executable.parent.parent / "program.o"
    command = [str(build / "bin/dfops-run"), *program, f"--emit-object={compiled}"]
    subprocess.run(command, cwd=ROOT, check=True)
    flags = ["-O2", f"-I{ROOT}/include", f"-L{build}/lib", "-lDfOpsRuntime", "-lm"]
    inputs = [str(SOURCES / "runner.c"), str(compiled)]
    subprocess.run(
        ["clang-22", *inputs, *flags, "-Wl,-rpath,$ORIGIN", "-o", executable], check=True
    )


def fill(build: Path, pack: Path) -> None:
    shutil.copy(build / "lib/libDfOpsRuntime.so.1", pack)
    shutil.copy(SOURCES / "run.sh", pack)
    for name, program in TESTS.items():
        link(build, [*program, "--gpu=emulated"], pack / name)
        (pack / f"{name}.expected").write_bytes(subprocess.check_output([pack / name]))
        link(build, program, pack / name)
    link(build, ["benchmarks/gpu/workloads.mlir"], pack / "workloads")
    nvcc = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda")) / "bin/nvcc"
    if not nvcc.exists() or not shutil.which("g++"):
        print("Without nvcc and g++, the pack can run only its tests.", file=sys.stderr)
        return
    chips = [f"-gencode=arch=compute_{n},code=[sm_{n},compute_{n}]" for n in (80, 90)]
    flags = ["-O3", "-std=c++17", "-lcublas", *chips]
    subprocess.run([nvcc, *flags, SOURCES / "baseline.cu", "-o", pack / "baseline"], check=True)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build, archive = (Path(argument).resolve() for argument in sys.argv[1:])
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        pack = Path(scratch) / "dfops-gpu"
        pack.mkdir()
        fill(build, pack)
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(pack, pack.name)
    print(f"Unpack {archive} ({archive.stat().st_size / 1e6:.1f} MB), and run dfops-gpu/run.sh")


if __name__ == "__main__":
    main()
