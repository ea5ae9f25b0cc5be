"""TensorFlow reads the checkpoints of DfOps, and DfOps those of TensorFlow."""

import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
import tensorflow as tf

import dfops

warnings.simplefilter("ignore", dfops.CompileWarning)
HERE = Path(__file__).parent
X = np.float32([[1, 2, 3], [0, -1, 0.5]])
CALLS = {
    "sliced_trainer": ("train", {"x": X, "unused": np.float32(0)}),
    "vocabulary": ("see", {"word": np.array([b"blue", b"pink"])}),
}


class Tests(unittest.TestCase):
    def setUp(self):
        self.prefix = str(Path(self.enterContext(tempfile.TemporaryDirectory()), "state"))

    def test_each_goes_on_where_the_other_stopped(self):
        for name, (step, inputs) in CALLS.items():
            ours, theirs = dfops.load_saved_model(HERE / name), tf.saved_model.load(HERE / name)
            tensors = {key: tf.constant(value) for key, value in inputs.items()}

            def assert_same_next_call():
                wanted = theirs.signatures[step](**tensors)  # noqa: B023
                for key, value in ours.signatures[step](**inputs).items():  # noqa: B023
                    np.testing.assert_allclose(value, wanted[key], rtol=1e-4, atol=1e-5)

            ours.signatures[step](**inputs)
            ours.save_checkpoint(self.prefix)
            tf.train.Checkpoint(theirs).read(self.prefix).assert_existing_objects_matched()
            assert_same_next_call()
            for checkpoint in tf.train.Checkpoint(theirs), tf.train.Checkpoint(model=theirs):
                theirs.signatures[step](**tensors)
                ours.restore_checkpoint(checkpoint.write(self.prefix))
                assert_same_next_call()

    def test_a_partitioned_variable_is_read_whole(self):
        model = dfops.load_saved_model(HERE / "version_one")
        model.signatures["grow"](by=X)
        model.save_checkpoint(self.prefix)
        before = tf.train.load_variable(str(HERE / "version_one/variables/variables"), "table")
        before[2:] += X
        np.testing.assert_array_equal(tf.train.load_variable(self.prefix, "table"), before)

    def test_the_stored_checkpoint_of_every_kind(self):
        reader = tf.train.load_checkpoint(str(HERE / "../../Stored/Inputs/v1-state"))
        tensors = {key: reader.get_tensor(key) for key in reader.get_variable_to_shape_map()}
        self.assertEqual(tensors["weights"].tolist(), [[1], [2]])


unittest.main()
