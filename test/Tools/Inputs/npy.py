import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

folder = tempfile.TemporaryDirectory()
program, file = Path(folder.name) / "echo.mlir", Path(folder.name) / "données.npy"


def echo(mlir_type):
    program.write_text(f"!t = {mlir_type}\nfunc.func @main(%x: !t) -> !t {{ return %x : !t }}")
    command = ["dfops-run", program, "--json", f"--input=@{file}"]
    return subprocess.run(command, capture_output=True, text=True)


cube = np.arange(24).reshape(2, 3, 4)
for array, element, version in [
    (np.array(7, np.int64), "i64", None),
    (np.zeros((0, 3), np.float32), "f32", None),
    (np.asfortranarray(cube.astype(np.int16)), "i16", None),
    (cube.astype(">f8").T, "f64", None),
    (cube.astype(np.uint32), "ui32", (2, 0)),
    (cube % 2 == 0, "i1", (3, 0)),
    (np.array([0.5, -2, 1024], np.float16), "f16", None),
    (np.array([["é", ""], ["日本語", "\ufeffabc"]]), "!dfops.string", None),
    (np.array([b"a", b"bytes"]), "!dfops.string", None),
]:
    with file.open("wb") as stream:
        np.lib.format.write_array(stream, array, version)
    done = echo(f"tensor<*x{element}>")
    (got,) = json.loads(done.stdout or done.stderr)["values"]
    expected = array.astype(str) if array.dtype.kind == "S" else array
    assert (got["shape"], got["data"]) == (list(array.shape), expected.ravel().tolist()), got


def expect_refusal(cause, mlir_type="tensor<?x?x?xi64>"):
    done = echo(mlir_type)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr, done


np.save(file, cube)
whole = file.read_bytes()
expect_refusal("expected float32 elements, but the file holds int64", "tensor<*xf32>")
expect_refusal("but the file holds tensor<2x3x4xi64>", "tensor<?x4x?xi64>")
for content, cause in [
    (whole[:-1], "it is truncated"),
    (whole[:20], "it ends inside its header"),
    (whole.replace(b"(2, 3, 4), }" + b" " * 18, b"(4611686018427387904, 4, 4), }"), "truncated"),
    (b"1,2,3\n", "it is not a .npy file"),
]:
    file.write_bytes(content)
    expect_refusal(cause)
with file.open("wb") as stream:
    header = {"descr": "<i8", "fortran_order": True, "shape": (1,) * 65}
    np.lib.format.write_array_header_1_0(stream, header)
expect_refusal("its shape has 65 axes")
np.save(file, cube.astype(complex))
expect_refusal("its dtype '<c16' is not supported")
