"""Writes the SavedModels in Inputs/, and what TensorFlow gives for some calls of each.

    record.py [NAME]...

It needs TensorFlow 2.19.1.
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf
from google.protobuf import text_format
from tensorflow.core.protobuf import saved_model_pb2

v1 = tf.compat.v1
INPUTS = Path(__file__).resolve().parent / "Inputs"
BATCH = np.float32([[1, 2, 3], [0, -1, 0.5]])


def encode(arrays):
    def one(array):
        array = np.asarray(array)
        if array.dtype.kind in "OS":
            return {"dtype": "S", "data": array.astype("S").astype("U").tolist()}
        return {"dtype": array.dtype.name, "data": array.tolist()}

    return {name: one(array) for name, array in arrays.items()}


def record(folder, calls, call):
    lines = [
        json.dumps({"step": step, "inputs": encode(given), "outputs": encode(call(step, given))})
        for step, given in calls
    ]
    (folder / "calls.jsonl").write_text("".join(line + "\n" for line in lines))
    (folder / "fingerprint.pb").unlink(missing_ok=True)


def record_loaded(folder, calls):
    model = tf.saved_model.load(str(folder))
    record(
        folder,
        calls,
        lambda step, given: model.signatures[step](**{k: tf.constant(given[k]) for k in given}),
    )


def keras_export(folder):
    import keras

    keras.utils.set_random_seed(1)
    layers = keras.layers
    model = keras.Sequential(
        [keras.Input((3,), name="x"), layers.Dense(4, "relu"), layers.Dense(2, "softmax")]
    )
    model.export(str(folder), verbose=False)
    record_loaded(folder, [("serving_default", {"x": BATCH}), ("serve", {"x": BATCH[:1]})])


def sliced_trainer(folder):
    """Its weights are cut across shards, and one signature has an op that DfOps lacks."""
    module = tf.Module()
    module.weights = tf.Variable(np.linspace(-1, 1, 600, dtype=np.float32).reshape(3, 200))
    module.steps = tf.Variable(0, dtype=tf.int64)
    module.notes = tf.Variable(["unused", "by any signature"])
    rows = tf.TensorSpec([None, 3])

    @tf.function(input_signature=[rows, tf.TensorSpec([])])
    def train(x, unused):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(x @ module.weights))
        module.weights.assign_sub(5 * tape.gradient(loss, module.weights))
        return {"loss": loss, "step": module.steps.assign_add(1)}

    @tf.function(input_signature=[tf.TensorSpec([], tf.string)])
    def leak(path):
        return {"text": tf.io.read_file(path), "png": tf.io.decode_png(path)}

    policy = tf.train.experimental.MaxShardSizePolicy(1000)
    options = tf.saved_model.SaveOptions(experimental_sharding_callback=policy)
    tf.saved_model.save(module, str(folder), {"train": train, "leak": leak}, options)
    record_loaded(folder, [("train", {"x": BATCH, "unused": np.float32(0)})] * 4)


def vocabulary(folder):
    """A table from an asset, and one that grows."""
    module = tf.Module()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        words = Path("words.txt")
        words.write_text("red\ngreen\nblue\n")
        lines = tf.lookup.TextFileInitializer(str(words), tf.string, -2, tf.int64, -1)
        module.ids = tf.lookup.StaticHashTable(lines, -1)
        module.counts = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)

        @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
        def see(word):
            counts = module.counts.lookup(word) + 1
            module.counts.insert(word, counts)
            return {"id": module.ids.lookup(word), "count": counts}

        see(tf.constant(["blue"]))
        tf.saved_model.save(module, str(folder), {"see": see})
    record_loaded(folder, [("see", {"word": np.array([b"blue", b"pink"])})] * 4)


def keras_text(folder):
    """Keras' layers that turn text and categories into numbers."""
    import keras

    keras.utils.set_random_seed(1)
    layers = keras.layers
    line, city = (keras.Input((1,), dtype="string", name=name) for name in ("line", "city"))
    words = layers.TextVectorization(vocabulary=["a", "cat", "sat"], output_sequence_length=4)
    pairs = layers.TextVectorization(vocabulary=["cat", "a cat"], ngrams=2, output_mode="count")
    cities = layers.StringLookup(vocabulary=["Oslo", "Lima"], num_oov_indices=0)
    features = [
        layers.GlobalAveragePooling1D()(layers.Embedding(5, 2, mask_zero=True)(words(line))),
        keras.ops.cast(pairs(keras.ops.squeeze(line, 1)), "float32"),
        layers.Flatten()(layers.Embedding(2, 2)(cities(city))),
        layers.HashedCrossing(4, output_mode="one_hot")((line, city)),
    ]
    model = keras.Model([line, city], layers.Dense(2)(layers.Concatenate()(features)))
    model.export(str(folder), verbose=False)
    lines = np.array([[b"A cat, a CAT sat down."], [b""], [b"cat"]])
    given = {"line": lines, "city": np.array([[b"Oslo"], [b"Lima"], [b"Oslo"]])}
    record_loaded(folder, [("serve", given), ("serve", {k: x[2:] for k, x in given.items()})])


def feature_columns(folder):
    """As an Estimator exports it: it takes Examples, and has no initialiser."""
    columns = v1.feature_column
    example = tf.train.Example()
    example.features.feature["size"].float_list.value.extend([0.5, 2])
    example.features.feature["tags"].bytes_list.value.extend([b"new", b"red"])
    with tf.Graph().as_default(), v1.Session() as session:
        v1.set_random_seed(1)
        tags = columns.categorical_column_with_hash_bucket("tags", 10)
        size = columns.numeric_column("size", 2, default_value=1.0)
        cross = columns.crossed_column(["tags", columns.bucketized_column(size, [1.0])], 4)
        chosen = [size, columns.embedding_column(tags, 2), columns.indicator_column(cross)]
        examples = v1.placeholder(tf.string, [None])
        parsed = tf.io.parse_example(examples, columns.make_parse_example_spec(chosen))
        outputs = {"features": columns.input_layer(parsed, chosen)}
        session.run(v1.global_variables_initializer())
        v1.saved_model.simple_save(session, str(folder), {"examples": examples}, outputs)
        record(
            folder,
            [("serving_default", {"examples": np.array([example.SerializeToString(), b""])})],
            lambda _, given: session.run(outputs, {examples: given["examples"]}),
        )


def version_one(folder):
    """Text, two graphs, a partitioned ref variable and an initialiser."""
    with tf.Graph().as_default(), v1.Session() as session:
        parts = v1.get_variable(
            "table",
            [4, 3],
            initializer=v1.glorot_uniform_initializer(seed=1),
            partitioner=v1.fixed_size_partitioner(2),
            use_resource=False,
        )
        calls = v1.Variable(10, collections=[v1.GraphKeys.LOCAL_VARIABLES], use_resource=False)
        x = v1.placeholder(tf.float32, [None, 3])
        doubled = 2 * x
        last = list(parts)[1]
        grown = v1.assign_add(last, doubled)
        outputs = {"sum": tf.reduce_sum(grown), "call": calls.assign_add(1)}
        signatures = {"grow": v1.saved_model.predict_signature_def({"by": doubled}, outputs)}
        session.run([v1.global_variables_initializer(), calls.initializer])
        builder = v1.saved_model.Builder(str(folder))
        builder.add_meta_graph_and_variables(session, ["train"])
        builder.add_meta_graph(["serve"], signatures, main_op=calls.initializer)
        # `as_text` relies on `str`, which leaves quotes in bytes unescaped in protobuf 5.
        binary = Path(builder.save().decode())
        message = saved_model_pb2.SavedModel.FromString(binary.read_bytes())
        binary.with_suffix(".pbtxt").write_text(text_format.MessageToString(message))
        binary.unlink()
        record(
            folder,
            [("grow", {"by": BATCH})] * 4,
            lambda _, given: session.run(outputs, {doubled: given["by"]}),
        )


for write in feature_columns, keras_export, keras_text, sliced_trainer, vocabulary, version_one:
    if write.__name__ in sys.argv[1:] or len(sys.argv) == 1:
        shutil.rmtree(INPUTS / write.__name__, ignore_errors=True)
        write(INPUTS / write.__name__)
