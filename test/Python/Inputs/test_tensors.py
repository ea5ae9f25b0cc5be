import array
import ctypes
import tracemalloc
import unittest

import numpy as np
from numpy.testing import assert_array_equal

import dfops
from dfops.errors import InvalidArgumentError

TYPES = dict(i8="i1", i16="i2", i32="i4", i64="i8", ui8="u1", ui16="u2", ui32="u4", ui64="u8")
TYPES |= dict(i1="?", f16="f2", f32="f4", f64="f8", bf16="f4")
ECHO = """
func.func @{0}(%x: tensor<*x{0}>) -> tensor<*x{0}> {{
  return %x : tensor<*x{0}>
}}
"""
SOURCE = """
func.func @first(%x: tensor<?xf32>) -> f32 {
  %zero = arith.constant 0 : index
  %first = tensor.extract %x[%zero] : tensor<?xf32>
  return %first : f32
}
func.func @make(%n: index) -> (tensor<?xf32>, tensor<?xf32>, index, tensor<2xi8>) {
  %one = arith.constant 1.0 : f32
  %x = tensor.splat %one[%n] : tensor<?xf32>
  %count = arith.constant 1 : index
  %more = arith.addi %n, %count : index
  %y = tensor.splat %one[%more] : tensor<?xf32>
  %tail = tensor.extract_slice %y[1] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %constant = arith.constant dense<[1, 2]> : tensor<2xi8>
  return %x, %tail, %n, %constant : tensor<?xf32>, tensor<?xf32>, index, tensor<2xi8>
}
"""
run = dfops.Session().load(dfops.compile(SOURCE + "".join(map(ECHO.format, TYPES)))).run


class ByDLPack:
    def __init__(self, x):
        self.x = x

    def __dlpack__(self, **options):
        return self.x.__dlpack__(**options)


class ByArray:
    def __init__(self, x):
        self.x = x

    def __array__(self, dtype=None, copy=None):
        return self.x


class Altered(ByDLPack):
    """With one byte of its DLTensor changed, as NumPy has no such tensors."""

    DEVICE, CODE = 8, 20

    def __init__(self, x, offset, byte):
        self.x, self.offset, self.byte = x, offset, byte

    def __dlpack__(self):
        capsule = self.x.__dlpack__()
        prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        address = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_uint8.from_address(address + self.offset).value = self.byte
        return capsule


class Tests(unittest.TestCase):
    def test_each_dtype_by_each_protocol(self):
        for name, dtype in TYPES.items():
            x = np.arange(12).astype(dtype).reshape(3, 4)
            for view in (x, x.T, x[::-1, ::2], x[:0], x[1, 1, ...]):
                # NumPy 1.24 exports no booleans.
                for wrap in (np.asarray, memoryview, ByArray, *[ByDLPack][: dtype != "?"]):
                    with self.subTest(name=name, wrap=wrap, strides=view.strides):
                        [y] = run(name, wrap(view))
                        self.assertEqual((y.dtype.type, y.shape), (x.dtype.type, view.shape))
                        assert_array_equal(y, view)

    def test_other_buffers(self):
        assert_array_equal(run("f64", array.array("d", [1, 2]))[0], [1, 2])
        assert_array_equal(run("i16", (ctypes.c_int16 * 2 * 1)((1, 2)))[0], [[1, 2]])
        assert_array_equal(run("ui8", b"ab")[0], [97, 98])
        packed = np.array([(0, 1), (0, 2)], "i1,i4")["f1"]
        unaligned = np.frombuffer(b"\0\1\0\0\0", "<i4", offset=1)
        for given in (
            packed,
            unaligned,
            np.arange(3, dtype=">i4"),
            np.broadcast_to(packed, (2, 2)),
        ):
            assert_array_equal(run("i32", given)[0], given)

    def test_dense_tensors_are_not_copied(self):
        x = np.ones(100_000, np.float32)
        for given in (x, memoryview(x), ByDLPack(x), ByArray(x), array.array("f", x)):
            tracemalloc.start()
            self.assertEqual(run("first", given), [1])
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            self.assertLess(peak, x.nbytes // 10)

    def test_another_dtype_is_refused_by_name(self):
        for dtype in ("float64", "int32", "complex64"):
            for wrap in (np.asarray, memoryview, ByArray, ByDLPack):
                with self.assertRaisesRegex(InvalidArgumentError, f"float32, not {dtype}"):
                    run("first", wrap(np.ones(1, dtype)))
        with self.assertRaisesRegex(InvalidArgumentError, "float32, not uint8"):
            run("first", b"abcd")
        with self.assertRaisesRegex(InvalidArgumentError, "float32, not float64"):
            run("f32", np.float64(1))
        with self.assertRaisesRegex(InvalidArgumentError, "int8, not float8_e5m2"):
            run("i8", Altered(np.ones(1, "i1"), Altered.CODE, 12))

    def test_bfloat16_is_taken_as_it_is(self):
        given = Altered(np.uint16([0x3FC0]), Altered.CODE, 4)
        assert_array_equal(run("bf16", given)[0], [1.5])

    def test_bad_producers_are_refused(self):
        with self.assertRaisesRegex(InvalidArgumentError, "not in host memory"):
            run("f32", Altered(np.ones(1, "f4"), Altered.DEVICE, 2))
        with self.assertRaisesRegex(InvalidArgumentError, 'value 0 for step "f32"'):
            run("f32", ByDLPack(np.array(["a"])))
        for wrong in (None, 1, np.ones(1, "f4")):
            liar = type("Liar", (), {"__dlpack__": lambda self, wrong=wrong: wrong})()
            self.assertRaises(InvalidArgumentError, run, "f32", liar)

    def test_ctrl_c_in_a_producer_is_not_lost(self):
        class Interrupted:
            def __dlpack__(self):
                raise KeyboardInterrupt

        self.assertRaises(KeyboardInterrupt, run, "f32", Interrupted())

    def test_numbers_must_fit(self):
        for name, dtype in TYPES.items():
            if np.dtype(dtype).kind in "iu":
                limits = np.iinfo(dtype)
                for wrap in (lambda x: x, lambda x: [x]):
                    for fits in (limits.min, limits.max, True, 3.0):
                        self.assertEqual(run(name, wrap(fits))[0].tolist(), wrap(fits))
                    for wrong in (limits.min - 1, limits.max + 1, 0.5, np.nan, np.inf, None, "1"):
                        self.assertRaises(InvalidArgumentError, run, name, wrap(wrong))
        for name, wrong in (("f32", 1e39), ("f16", 70000), ("f64", 10**400), ("i1", 2)):
            self.assertRaises(InvalidArgumentError, run, name, wrong)
        self.assertRaises(InvalidArgumentError, run, "f32", [[1], [2, 3]])
        assert_array_equal(run("f32", [np.inf, np.float64(2), True])[0], [np.inf, 2, 1])
        self.assertEqual(run("f32", 0.1), [np.float32(0.1)])

    def test_results_are_aligned_and_writable(self):
        for size in (0, 1, 20, 256, 257, 100_000):
            x, tail, count, constant = results = run("make", size)
            self.assertEqual((x.sum(), tail.sum(), count, constant.sum()), (size, size, size, 3))
            for result in (*results, *run("bf16", x), *run("i1", True)):
                self.assertEqual(result.ctypes.data % 256, 0)
                self.assertTrue(result.flags.writeable)
            self.assertEqual(np.from_dlpack(x).ctypes.data, x.ctypes.data)


if __name__ == "__main__":
    unittest.main()
