import ctypes
import os
import signal
import threading
import unittest
import warnings
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

import dfops
from dfops import errors

warnings.simplefilter("ignore", dfops.CompileWarning)
PROGRAM = dfops.load(Path(__file__).parent / "../../Embed/capi.mlir")
STEP = """
!w = !dfops.var<tensor<50000xi64>>
func.func @start() {
  %zeros = arith.constant dense<0> : tensor<50000xi64>
  %zero = arith.constant 0 : i64
  %w = dfops.var_handle "weights" : !w
  %n = dfops.var_handle "steps" : !dfops.var<i64>
  dfops.assign %w, %zeros : !w
  dfops.assign %n, %zero : !dfops.var<i64>
  return
}
func.func @step() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : i64
  %w = dfops.var_handle "weights" : !w
  %n = dfops.var_handle "steps" : !dfops.var<i64>
  dfops.assign_add %n, %one : !dfops.var<i64>
  %old = dfops.read %w : !w
  %x = tensor.extract %old[%first] : tensor<50000xi64>
  %y = arith.addi %x, %one : i64
  %new = tensor.splat %y : tensor<50000xi64>
  dfops.assign %w, %new : !w
  return
}
func.func @gap() -> i64 {
  %first = arith.constant 0 : index
  %w = dfops.var_handle "weights" : !w
  %n = dfops.var_handle "steps" : !dfops.var<i64>
  %steps = dfops.read %n : !dfops.var<i64>
  %all = dfops.read %w : !w
  %x = tensor.extract %all[%first] : tensor<50000xi64>
  %gap = arith.subi %steps, %x : i64
  return %gap : i64
}
"""
DOUBLING = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "AddV2" input: "x" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
"""
GLOBAL = """
ml_program.global private mutable @calls(dense<0> : tensor<2xi64>) : tensor<2xi64>
func.func @main() {
  %one = arith.constant dense<1> : tensor<2xi64>
  %old = ml_program.global_load @calls : tensor<2xi64>
  %new = arith.addi %old, %one : tensor<2xi64>
  ml_program.global_store @calls = %new : tensor<2xi64>
  return
}
"""
# Large enough for helpers on other cores, or threads of the emulator.
KERNEL = """
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %task = dfops.spawn -> tensor<?xf32> {
    %y = arith.addf %x, %x : tensor<?xf32>
    dfops.yield %y : tensor<?xf32>
  }
  %y = dfops.join %task : !dfops.task<tensor<?xf32>>
  return %y : tensor<?xf32>
}
"""
ON_GPU = ["--gpu=emulated", "--default-device=gpu:0"]


def live_bytes():
    class MallocInfo(ctypes.Structure):
        _fields_ = [("fields", ctypes.c_size_t * 10)]

    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = MallocInfo
    fields = mallinfo2().fields
    mapped, in_heaps = fields[4], fields[7]
    return mapped + in_heaps


class Tests(unittest.TestCase):
    def setUp(self):
        self.session = dfops.Session()
        self.instance = self.session.load(PROGRAM)

    def test_values_cross_both_ways(self):
        floats = np.float32([[1.5, 257], [np.inf, np.nan]]).T
        a, b, c, d = self.instance.run("echo", floats, ["é", b"\0"], True, 255)
        assert_array_equal(a, [[1.5, np.inf], [256, np.nan]])
        self.assertEqual((b.tolist(), c, d), (["é".encode(), b"\0"], True, 255))
        for given in (np.arange(6)[::-2], np.arange(3, dtype=">i8"), []):
            assert_array_equal(self.instance.run("keep", given)[0], given)

    def test_large_integers_are_exact(self):
        self.assertEqual(self.instance.run("keep", [2**53 + 1, 1.0])[0].tolist(), [2**53 + 1, 1])
        queue = self.session.queue("started")
        self.assertRaises(errors.InvalidArgumentError, queue.dequeue_many, 2**64)

    def test_forked_child_needs_a_new_session(self):
        self.instance.run("keep", [1])
        if (child := os.fork()) == 0:
            try:
                self.assertRaises(errors.FailedPreconditionError, self.instance.run, "keep", [1])
                os._exit(int(dfops.Session().load(PROGRAM).run("keep", [7])[0][0]))
            finally:
                os._exit(1)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 7)

    def test_child_compiles_and_runs_though_other_threads_did_at_the_fork(self):
        ones, done = np.ones(1 << 18, np.float32), threading.Event()

        def double(program):
            return dfops.Session().load(program).run("main", ones)[0].sum() == 2 * ones.size

        def repeat(work):
            while not done.is_set():
                work()

        programs = [dfops.compile(KERNEL, flags=flags) for flags in ([], ON_GPU)]
        works = [lambda: dfops.compile(KERNEL), lambda: all(map(double, programs))]
        threads = [threading.Thread(target=repeat, args=[work]) for work in works]
        for thread in threads:
            thread.start()
            self.addCleanup(thread.join)
        self.addCleanup(done.set)
        for _ in range(4):
            if (child := os.fork()) == 0:
                try:
                    signal.alarm(60)
                    del self.session, self.instance
                    right = all(map(double, [*programs, dfops.compile(KERNEL)]))
                    # Unlike os._exit, it runs the libraries' destructors.
                    ctypes.CDLL(None).exit(0 if right else 1)
                finally:
                    os._exit(1)
            self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_memory_is_flat_over_ever_new_indices(self):
        count = 4000
        for flags in ([], ON_GPU):
            program = dfops.load(Path(__file__).parent / "../../Trust/indexed.mlir", flags=flags)
            instance = dfops.Session().load(program)
            for step in ("variables", "travels", "queues", "barriers"):
                with self.subTest(step=step, flags=flags):
                    instance.run(step, 10**6, 100)
                    before = live_bytes()
                    self.assertEqual(instance.run(step, 10**7, count), [count])
                    self.assertLess(live_bytes() - before, 32 * count)

    def test_result_outlives_its_session(self):
        [kept] = dfops.Session().load(PROGRAM).run("keep", np.arange(1000))
        kept += 1
        self.assertEqual(kept.sum(), 500500)

    def test_wrong_values_are_refused(self):
        for given in (np.float32([1]), [1.5], 1, ["a"], [2**64]):
            self.assertRaises(errors.InvalidArgumentError, self.instance.run, "keep", given)
        self.assertRaises(errors.InvalidArgumentError, self.instance.run, "echo", 0, [], True, 256)
        self.assertRaises(errors.InvalidArgumentError, self.instance.run, "echo", 1e39, [], True, 0)
        self.assertRaises(errors.InvalidArgumentError, self.session.queue, "started", index=2**64)
        self.assertRaises(errors.NotFoundError, self.instance.run, "lose")
        self.assertRaises(errors.NotFoundError, self.session.queue, "count")

    def test_errors_have_a_code_and_a_place(self):
        with self.assertRaisesRegex(errors.FailedPreconditionError, r"capi.mlir:\d+:\d+: variable"):
            self.instance.run("increment")
        with self.assertRaisesRegex(errors.InvalidArgumentError, "<source>:1:1: error"):
            dfops.compile("nonsense")
        self.assertRaises(errors.AbortedError, self.session.queue("started").dequeue)

    def test_graph(self):
        instance = self.session.load(dfops.compile(DOUBLING, "g.pbtxt", steps=["y:0"]))
        assert_array_equal(instance.run("y:0", feeds={"x": [[1, 2]]})[0], [[2, 4]])
        self.assertRaisesRegex(errors.InvalidArgumentError, "feed for 'x:0'", instance.run, "y:0")

    def test_barrier(self):
        pairs = self.session.barrier("pairs")
        pairs.insert_many(0, ["a", "b"], [1, 2])
        self.assertEqual((pairs.size(), pairs.incomplete_size()), (2, 0))
        _, keys, values = pairs.take_many(2)
        self.assertEqual((keys.tolist(), values.tolist()), ([b"a", b"b"], [1, 2]))
        self.assertRaises(errors.DeadlineExceededError, pairs.take_many, 1, timeout_ms=0)

    def test_ml_program_state_loses_no_update(self):
        instance = self.session.load(dfops.compile(GLOBAL))
        threads = [
            threading.Thread(target=lambda: [instance.run() for _ in range(2000)]) for _ in range(4)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert_array_equal(self.session.variable("calls").read(), [8000, 8000])

    def test_overlapping_calls_lose_no_update(self):
        instance = self.session.load(dfops.compile(STEP))
        instance.run("start")
        seen = []

        def call():
            for _ in range(300):
                instance.run("step")
                seen.append(instance.run("gap")[0].item())

        threads = [threading.Thread(target=call) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert_array_equal(self.session.variable("weights").read(), np.full(50000, 1200))
        self.assertEqual(set(seen), {0})

    def test_other_threads_run_during_a_call_and_ctrl_c_ends_it(self):
        def interrupt():
            self.session.queue("started").dequeue()
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        thread = threading.Thread(target=interrupt)
        thread.start()
        self.assertRaises(KeyboardInterrupt, self.instance.run, "spin_under_guard")
        thread.join()
        self.session.variable("count").assign(1, timeout_ms=0)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
