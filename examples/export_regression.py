"""Writes the SavedModel in regression/. It needs TensorFlow."""

import tensorflow as tf

model = tf.Module()
model.weights = tf.Variable([0.0, 0.0])
rows = tf.TensorSpec([None, 2])


@tf.function(input_signature=[rows])
def predict(x: tf.Tensor) -> dict[str, tf.Tensor]:
    return {"y": tf.linalg.matvec(x, model.weights)}


@tf.function(input_signature=[rows, tf.TensorSpec([None])])
def train(x: tf.Tensor, y: tf.Tensor) -> dict[str, tf.Tensor]:
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(predict(x)["y"] - y))
    model.weights.assign_sub(0.5 * tape.gradient(loss, model.weights))
    return {"loss": loss}


tf.saved_model.save(model, "regression", {"predict": predict, "train": train})
