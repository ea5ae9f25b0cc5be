"""Saves a model of a working size. Usage: saved_models.py NAME FOLDER."""

import sys
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf


def write(name: str, folder: Path) -> None:
    """Saves a model whose signature `step` gives `y`, and its inputs."""
    rng, module, layers = np.random.default_rng(0), tf.Module(), keras.layers
    keras.utils.set_random_seed(0)
    owners: list[Any] = []

    def normal(*shape: int) -> Any:
        return rng.standard_normal(shape).astype(np.float32)

    def weights(*shape: int) -> Any:
        return tf.Variable(normal(*shape) / np.float32(np.sqrt(shape[0])))

    def tiny_counter() -> Any:
        module.total = tf.Variable(0.0)
        return {"x": normal(4)}, lambda x: module.total.assign_add(tf.reduce_sum(x))

    def mlp_adam() -> Any:
        hidden = [layers.Dense(1024, activation="relu") for _ in range(2)]
        model, adam = (
            keras.Sequential([keras.Input([784]), *hidden, layers.Dense(10)]),
            keras.optimizers.Adam(),
        )
        adam.build(model.trainable_variables)
        owners.extend([model, adam])

        def step(x: Any, label: Any) -> Any:
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(
                    tf.nn.sparse_softmax_cross_entropy_with_logits(label, model(x))
                )
            adam.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
            return loss

        return {"x": normal(128, 784), "label": rng.integers(10, size=128, dtype=np.int32)}, step

    def cnn_serving() -> Any:
        model = keras.Sequential([keras.Input([64, 64, 3])])
        for filters in 32, 64, 128:
            model.add(layers.Conv2D(filters, 3, padding="same"))
            for layer in layers.BatchNormalization(), layers.ReLU(), layers.MaxPool2D():
                model.add(layer)
        model.add(layers.GlobalAveragePooling2D())
        model.add(layers.Dense(10, activation="softmax"))
        owners.append(model)
        return {"x": normal(8, 64, 64, 3)}, lambda x: model(x, training=False)

    def lstm_stream() -> Any:
        lstm = layers.LSTM(256, stateful=True)
        lstm.build((1, 20, 80))
        owners.append(lstm)
        module.states = [state.value for state in lstm.states]
        return {"x": normal(1, 20, 80)}, lambda x: lstm(x)

    def decoder_step() -> Any:
        width, heads, length = 256, 4, 256
        module.place = tf.Variable(0)
        module.caches = [[tf.Variable(tf.zeros([length, width])) for _ in "kv"] for _ in range(4)]
        sizes = [(width, width)] * 4 + [(width, 4 * width), (4 * width, width)]
        module.blocks = [[weights(*size) for size in sizes] for _ in range(4)]

        def norm(x: Any) -> Any:
            return x * tf.math.rsqrt(tf.reduce_mean(tf.square(x), -1, keepdims=True) + 1e-6)

        def step(x: Any) -> Any:
            place = module.place % length
            for (keys, values), (q, k, v, out, up, down) in zip(module.caches, module.blocks):
                h = norm(x)
                keys.scatter_update(tf.IndexedSlices(h @ k, place[None]))
                values.scatter_update(tf.IndexedSlices(h @ v, place[None]))
                split = [length, heads, width // heads]
                scores = tf.einsum(
                    "hd,thd->ht", tf.reshape(h @ q, split[1:]), tf.reshape(keys, split)
                )
                scores = tf.nn.softmax(tf.where(tf.range(length) <= place, scores / 8, -1e9))
                x += (
                    tf.reshape(
                        tf.einsum("ht,thd->hd", scores, tf.reshape(values, split)), [1, width]
                    )
                    @ out
                )
                x += tf.nn.gelu(norm(x) @ up) @ down
            module.place.assign_add(1)
            return x

        return {"x": normal(1, width)}, step

    def embedding_adagrad() -> Any:
        module.table = tf.Variable(normal(200_000, 64) / 8)
        module.squares = tf.Variable(tf.fill([200_000, 64], 0.1))

        def step(ids: Any, wanted: Any) -> Any:
            unique, places = tf.unique(tf.reshape(ids, [-1]))
            rows = tf.gather(module.table, unique)
            with tf.GradientTape() as tape:
                tape.watch(rows)
                bags = tf.reduce_sum(tf.gather(rows, tf.reshape(places, ids.shape)), 1)
                loss = tf.reduce_mean(tf.square(bags - wanted))
            gradient = tf.convert_to_tensor(tape.gradient(loss, rows))
            module.squares.scatter_add(tf.IndexedSlices(tf.square(gradient), unique))
            change = 0.1 * gradient * tf.math.rsqrt(tf.gather(module.squares, unique))
            module.table.scatter_sub(tf.IndexedSlices(change, unique))
            return loss

        return {"ids": rng.integers(200_000, size=(256, 16)), "wanted": normal(256, 64)}, step

    inputs, step = locals()[name]()
    module.keras_variables = [variable.value for owner in owners for variable in owner.variables]
    specs = [tf.TensorSpec(array.shape, array.dtype, key) for key, array in inputs.items()]
    module.step = tf.function(lambda *arguments: {"y": step(*arguments)}, input_signature=specs)
    tf.saved_model.save(module, str(folder), {"step": module.step})
    np.savez(folder / "inputs.npz", **inputs)


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]))
