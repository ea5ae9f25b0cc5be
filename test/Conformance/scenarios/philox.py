"""The random ops. Floats are compared by their bits."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import Var, f32, f64, family, i32, i64, raw

case = family("philox")
FLOATS = [f32, f64, tf.float16, tf.bfloat16]
LOGITS = [[0.5, -np.inf, 2.0, 1.0, 0.0], [3.0, 3.0, np.nan, -1.0, 2.5]]


def exactly(x):
    """A multiple of the last bit of a uniform number."""
    return tf.cast(tf.cast(x, f64) * 2.0**52, i64)


@case()
def stateless(c):
    """Each distribution and dtype, from a seed and from a key and a counter that carries."""
    seed, shape = c.feed("seed", [-7, 3], i32), c.feed("shape", [1, 5], i32)
    key, counter = raw.StatelessRandomGetKeyCounter(seed=seed)
    stream = {
        "key": key,
        "counter": tf.constant([2**64 - 1, 5], tf.uint64),
        "alg": raw.StatelessRandomGetAlg(),
    }
    c.step(
        key,
        counter,
        list(raw.StatelessRandomGetKeyCounterAlg(seed=tf.constant([2**40, 1], i64))),
        [exactly(raw.StatelessRandomUniformV2(shape=[5], dtype=t, **stream)) for t in FLOATS],
        [raw.StatelessRandomNormalV2(shape=[2, 3], dtype=t, **stream) for t in FLOATS],
        [raw.StatelessTruncatedNormalV2(shape=[41], dtype=t, **stream) for t in FLOATS[:3]],
        raw.StatelessRandomUniformFullIntV2(shape=[3], dtype=tf.uint64, **stream),
        raw.StatelessRandomUniformIntV2(shape=[5], minval=-(2**31), maxval=2**30, **stream),
        raw.StatelessShuffle(value=list("abcdefg"), **stream),
        exactly(raw.StatelessRandomUniform(shape=shape, seed=seed)),
        raw.StatelessRandomNormal(shape=tf.constant([], i32), seed=seed),
        raw.StatelessTruncatedNormal(shape=[0, 2], seed=seed),
        raw.StatelessRandomUniformFullInt(shape=[5], seed=seed, dtype=i32),
        raw.StatelessRandomUniformInt(
            shape=[3], seed=seed, minval=np.int64(-5), maxval=np.int64(2**50)
        ),
        raw.StatelessMultinomial(logits=LOGITS, num_samples=9, seed=seed),
    )
    c.step(raw.StatelessRandomUniformInt(shape=shape, seed=seed, minval=1, maxval=1))
    c.step(raw.StatelessRandomUniformV2(shape=shape, **(stream | {"alg": 2})))


@case()
def stateful(c):
    """Each node goes on in its stream from step to step."""
    seeds = {"seed": 87654321, "seed2": -2}
    draws = [
        exactly(raw.RandomUniform(shape=[3], dtype=f32, **seeds)),
        raw.RandomUniformInt(shape=[2, 2], minval=3, maxval=1000, **seeds),
        raw.RandomStandardNormal(shape=[3], dtype=f64, **seeds),
        raw.TruncatedNormal(shape=[3], dtype=f32, seed=0, seed2=1),
        raw.RandomShuffle(value=c.feed("rows", np.arange(12).reshape(6, 2), i32), **seeds),
        raw.RandomShuffle(value=7, **seeds),
        raw.Multinomial(logits=LOGITS, num_samples=5, output_dtype=i32, **seeds),
    ]
    c.each(draws, draws, draws)


@case()
def generator(c):
    """The state of a generator is a variable, whose counter carries."""
    v = Var("state", i64, [3])
    take = raw.RngReadAndSkip(resource=v.handle, alg=1, delta=tf.constant(3, tf.uint64))
    c.each(take, v.assign([-1000, 4, 5]), take, take)
    c.each(raw.RngSkip(resource=v.handle, algorithm=3, delta=1), v.read())
    c.step(raw.RngSkip(resource=v.handle, algorithm=2, delta=1))


@case()
def sampling(c):
    """Each way to draw gamma and Poisson numbers, and classes."""
    seeds, seed = {"seed": 5, "seed2": -2}, c.feed("seed", [-7, 3], i32)
    alphas, rates = [[0.1, 1.0], [2.5, 300.0]], [0.0, 0.5, 9.9, 10.0, 55.0, 1e6]
    truth = {"true_classes": [[1, 2], [0, 29]], "num_true": 2, "num_sampled": 9, **seeds}
    draws = [
        raw.RandomGamma(shape=[5], alpha=c.feed("alphas", alphas), **seeds),
        raw.RandomPoissonV2(shape=[3, 4], rate=rates, **seeds),
        *(
            list(sampler(unique=unique, range_max=classes, **truth))
            for sampler in (raw.UniformCandidateSampler, raw.LogUniformCandidateSampler)
            for unique, classes in ((True, 30), (False, 32))
        ),
    ]
    c.each(draws, draws)
    c.step(
        tf.random.stateless_gamma([3, 2, 2], seed, alphas, dtype=f64),
        raw.StatelessRandomGammaV2(shape=[4], seed=seed, alpha=0.5),
        raw.StatelessRandomPoisson(shape=[2, 6], seed=seed, lam=rates, dtype=f32),
        list(tf.nn.compute_accidental_hits([[1, 2], [0, 29]], [2, 29, 5, 2, -1], 2)),
    )
    c.step(raw.StatelessRandomGammaV2(shape=c.feed("shape", [3], i32), seed=seed, alpha=[1.0, 2.0]))
    c.step(list(raw.UniformCandidateSampler(unique=True, range_max=29, **truth)))
