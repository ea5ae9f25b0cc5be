"""Layers, losses, transforms and matrices, with more or less of their shapes known beforehand.

Each topic is recorded once for each entry of KNOWN. One of those is in `layers`, and the others
are in `long`.
"""

import itertools

import numpy as np
import tensorflow as tf

from random_maths import call
from scenarios.dsl import Var, f32, f64, family, i32, i64, raw

NAN, INF = float("nan"), float("inf")
KNOWN = {
    "all": lambda shape: shape,
    "but_batch": lambda shape: [None, *shape[1:]][: len(shape)],
    "rank": lambda shape: [None] * len(shape),
    "nothing": lambda shape: None,
}


class Inputs:
    """Tensors of whose shape TensorFlow knows nothing, and DfOps what `known` keeps."""

    def __init__(self, known):
        self.known, self.assignments, self.random = known, [], np.random.default_rng(1)

    def numbers(self, *shape):
        """Eighths, whose sums and products are exact in any order."""
        return self.random.integers(-8, 9, shape) / 8

    def __call__(self, *shape, dtype=f32):
        return self.of(self.numbers(*shape) * (1 if dtype.is_floating else 8), dtype)

    def of(self, values, dtype=f32, known=None):
        values, known = np.asarray(values).astype(dtype.as_numpy_dtype), known or self.known
        if known != "all":
            variable = Var(f"v{len(self.assignments)}", dtype, KNOWN[known](values.shape))
            self.assignments.append(variable.assign(values))
            values = variable.read()
        return tf.compat.v1.placeholder_with_default(values, None)

    def sizes(self, *values):
        return self.of(values, i32)

    def complex(self, *shape):
        return raw.Complex(real=self(*shape) / 8, imag=self(*shape) / 8)


def topic(usual, **options):
    """Registers a function that yields steps. `usual` is the entry that every test run has."""

    def register(steps):
        def build(c, known):
            x = Inputs(known)
            listed = list(steps(x))
            c.step(tf.group(x.assignments))
            for step in listed:
                c.step(step)
            if "tensorflow" in options:
                c.step(x.outputs, expect=x.expected)

        for known in KNOWN:
            family("layers" if known == usual else "long")(
                name=f"{steps.__name__}_known_{known}",
                about=steps.__doc__,
                form="binary",
                **options,
            )(lambda c, known=known: build(c, known))

    return register


def with_gradients(y, *sources):
    weights = tf.cast(tf.reshape(tf.range(tf.size(y)) % 5 - 2, tf.shape(y)), y.dtype)
    return [y, *tf.gradients(y, list(sources), weights)]


def parts(z):
    return [raw.Real(input=z), raw.Imag(input=z)]


ONES = [1, 1, 1, 1]
PLAIN = {"strides": ONES, "padding": "VALID"}


@topic("all")
def convolutions(x):
    """Convolutions and their gradients, and shapes that do not fit."""

    def layer(op, image, kernel, **attrs):
        image, kernel = x(*image), x(*kernel)
        return with_gradients(op(input=image, filter=kernel, **attrs), image, kernel)

    explicit = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 2, 0, 1, 3, 0, 0]}
    yield [
        layer(raw.Conv2D, [2, 4, 5, 2], [3, 2, 2, 5], strides=ONES, padding="SAME"),
        layer(raw.Conv2D, [1, 6, 5, 2], [3, 1, 2, 2], strides=[1, 2, 3, 1], **explicit),
        layer(
            raw.DepthwiseConv2dNative,
            [1, 5, 4, 3],
            [3, 3, 3, 1],
            strides=[1, 2, 2, 1],
            padding="SAME",
        ),
    ]
    yield raw.Conv2D(
        input=x(1, 1, 3, 1), filter=x(2, 2, 1, 1), strides=[1, 2, 1, 1], padding="VALID"
    )
    yield raw.Conv2D(input=x(1, 1, 3, 1), filter=x(3, 2, 1, 1), **PLAIN)
    yield raw.Conv2D(input=x(1, 3, 3, 3), filter=x(2, 2, 2, 1), **PLAIN)
    yield layer(raw.DepthwiseConv2dNative, [2, 3, 4, 2], [2, 2, 2, 3], **PLAIN)
    yield layer(
        raw.Conv3D, [1, 3, 4, 3, 2], [2, 3, 1, 2, 2], strides=[1, 1, 2, 2, 1], padding="SAME"
    )
    yield layer(raw.Conv2D, [0, 3, 3, 1], [2, 2, 1, 2], **PLAIN)
    yield raw.Conv2D(input=x(1, 3, 3, 4), filter=x(2, 2, 2, 6), **PLAIN)
    yield raw.Conv2D(input=x(1, 3, 3, 2), filter=x(2, 2, 2, 0), **PLAIN)
    yield raw.Conv2D(input=x(1, 3, 3, 2, dtype=i32), filter=x(2, 2, 2, 2, dtype=i32), **PLAIN)
    yield raw.Conv2DBackpropInput(
        input_sizes=[3, 3], filter=x(2, 2, 2, 1), out_backprop=x(2, 2, 2, 1), **PLAIN
    )
    for image, kernel in [
        ([1, 3, 3, 4], [2, 2, 2, 3]),
        ([1, 3, 3, 1], [0, 2, 1, 1]),
        ([1, 3, 3, 1], [2, 2, 0, 1]),
        ([3, 3, 1], [2, 2, 1, 1]),
    ]:
        yield raw.Conv2D(input=x(*image), filter=x(*kernel), **PLAIN)
    yield raw.DepthwiseConv2dNative(input=x(1, 3, 3, 4), filter=x(2, 2, 2, 1), **PLAIN)
    for shape in [1, 3, 2, 1], [2, 2, 2, 1], [1, 2, 2, 2]:
        yield raw.Conv2DBackpropInput(
            input_sizes=x.sizes(1, 3, 3, 1), filter=x(2, 2, 1, 1), out_backprop=x(*shape), **PLAIN
        )
        yield raw.Conv2DBackpropFilter(
            input=x(1, 3, 3, 1), filter_sizes=x.sizes(2, 2, 1, 1), out_backprop=x(*shape), **PLAIN
        )


def convolve(image, kernel, gradient_of, strides, dilations):
    """By the definition, with SAME padding: the output, its gradient and those of the inputs."""
    sizes, taps, (depth, _) = image.shape[1:-1], kernel.shape[:-2], kernel.shape[-2:]
    outputs = -(-np.array(sizes) // strides)
    before = np.maximum((outputs - 1) * strides + (np.array(taps) - 1) * dilations + 1 - sizes, 0)
    y = np.zeros([len(image), *outputs, kernel.shape[-1]])
    dy, dx, dw = gradient_of(*y.shape), np.zeros_like(image), np.zeros_like(kernel)
    groups = image.shape[-1] // depth
    width = kernel.shape[-1] // groups
    for at, tap, group in itertools.product(np.ndindex(*outputs), np.ndindex(taps), range(groups)):
        source = np.multiply(at, strides) + np.multiply(tap, dilations) - before // 2
        if all(0 <= source) and all(source < sizes):
            own = slice(group * width, (group + 1) * width)
            i = (slice(None), *source, slice(group * depth, (group + 1) * depth))
            o, k = (slice(None), *at, own), (*tap, slice(None), own)
            y[o] += image[i] @ kernel[k]
            dx[i] += dy[o] @ kernel[k].T
            dw[k] += image[i].T @ dy[o]
    return y, dy, dx, dw


@topic("but_batch", tensorflow="Has most of these only on a GPU.")
def channels_first(x):
    """Channels first, with groups and dilations, and large enough to be tiled and shared."""
    x.outputs, x.expected = [], []

    def first(array):
        return np.moveaxis(array, -1, 1)

    def check(output, expected):
        # A weighted sum of the result keeps the case small.
        weights = np.arange(expected.size).reshape(expected.shape) % 7 - 3
        stored = tf.cast(weights.astype(np.int8), f64)
        x.outputs.append(tf.reduce_sum(tf.cast(output, f64) * stored))
        x.expected.append((expected * weights).sum())

    for shape, taps, strides, dilations in [
        ([2, 7, 6, 4], [3, 2, 2, 6], [2, 1], [3, 2]),
        ([3, 12, 20, 8], [3, 3, 8, 20], [1, 2], [1, 1]),
        ([1, 4, 3, 5, 2], [2, 2, 2, 2, 3], [1, 3, 2], [2, 1, 2]),
    ][: 2 if x.known == "but_batch" else 3]:
        image, kernel = x.numbers(*shape), x.numbers(*taps)
        y, dy, dx, dw = convolve(image, kernel, x.numbers, strides, dilations)
        name, version, layout = (
            ("Conv2D", "", "NCHW") if len(shape) == 4 else ("Conv3D", "V2", "NCDHW")
        )
        attrs = {"strides": [1, 1, *strides], "dilations": [1, 1, *dilations]}
        attrs |= {"padding": "SAME", "data_format": layout}
        sizes = x.sizes(*first(image).shape)
        image, kernel, dy = x.of(first(image)), x.of(kernel), x.of(first(dy))
        check(getattr(raw, name)(input=image, filter=kernel, **attrs), first(y))
        of_input = getattr(raw, f"{name}BackpropInput{version}")
        check(of_input(input_sizes=sizes, filter=kernel, out_backprop=dy, **attrs), first(dx))
        of_filter = getattr(raw, f"{name}BackpropFilter{version}")
        check(of_filter(input=image, filter_sizes=x.sizes(*taps), out_backprop=dy, **attrs), dw)

    image = x.numbers(2, 3, 4, 6)
    blocks, hidden = image.reshape(2, 3, 2, 2, 2, 3), x.of(image)
    attrs = {"ksize": [1, 1, 2, 3], "strides": [1, 1, 2, 3], "padding": "VALID"}
    check(raw.MaxPool(input=hidden, data_format="NCHW", **attrs), blocks.max((3, 5)))
    check(
        raw.SpaceToDepth(input=hidden, block_size=2, data_format="NCHW"),
        image.reshape(2, 3, 2, 2, 3, 2).transpose(0, 3, 5, 1, 2, 4).reshape(2, 12, 2, 3),
    )
    return []


@topic("all")
def pooling(x):
    """Pooling and its gradients, with ties and windows that overlap."""

    def layer(op, shape, **attrs):
        image = x(*shape)
        name = "value" if op is raw.AvgPool else "input"
        return with_gradients(op(**{name: image}, **attrs), image)

    same = {"ksize": [1, 3, 2, 1], "strides": [1, 2, 1, 1], "padding": "SAME"}
    yield [layer(op, [2, 5, 4, 2], **same) for op in (raw.MaxPool, raw.AvgPool)]
    yield raw.MaxPool(input=x(1, 1, 3, 1), ksize=[1, 3, 1, 1], **PLAIN)
    sparse = {"ksize": [1, 2, 1, 1], "strides": [1, 3, 2, 1], "padding": "VALID"}
    yield [layer(op, [1, 6, 4, 2], **sparse) for op in (raw.MaxPool, raw.AvgPool, raw.MaxPoolV2)]
    explicit = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 2, 0, 1, 1, 0, 0]}
    yield layer(raw.MaxPool, [1, 4, 4, 1], **same | explicit)
    volume = {"ksize": [1, 2, 3, 2, 1], "strides": [1, 1, 2, 2, 1], "padding": "SAME"}
    yield [layer(op, [1, 3, 4, 3, 2], **volume) for op in (raw.MaxPool3D, raw.AvgPool3D)]
    yield raw.MaxPool(input=x(1, 2, 2, 6), ksize=[1, 1, 1, 3], strides=[1, 1, 1, 3], padding="SAME")
    yield raw.MaxPoolV2(input=x(1, 3, 4, 2), ksize=x.sizes(1, 3, 2, 1), **PLAIN)
    yield raw.MaxPool(input=x(1, 3, 3, 1, dtype=tf.uint8), **same)
    yield raw.MaxPool(input=x.of(np.full([1, 2, 2, 1], -INF)), **same)
    yield list(raw.MaxPoolWithArgmax(input=x(2, 3, 3, 2), include_batch_in_index=True, **same))
    inputs = {"orig_input": x(2, 3, 3, 2), "orig_output": x(2, 2, 3, 2)}
    yield raw.MaxPoolGradGrad(grad=x(2, 3, 3, 2), **inputs, **same)
    yield raw.MaxPoolGrad(grad=x(2, 3, 3, 2), **inputs, **same)
    yield raw.AvgPoolGrad(orig_input_shape=x.sizes(1, 3, 3, 1), grad=x(1, 3, 3, 1), **same)
    yield layer(raw.MaxPool, [0, 3, 3, 1], **same)


@topic("all")
def normalization(x):
    """Batch and local normalisation, cross-entropy, and their gradients."""

    def batch_norm(shape, axis, **attrs):
        depth, image = shape[axis], x(*shape)
        scale, offset, mean = x(depth), x(depth), x(depth)
        variance = x.of(np.arange(depth) + 0.5)
        y, *statistics = raw.FusedBatchNormV3(
            x=image, scale=scale, offset=offset, mean=mean, variance=variance, **attrs
        )
        attrs.pop("exponential_avg_factor", None)
        saved = statistics[2:4] if attrs.get("is_training", True) else (mean, variance)
        reserved = {f"reserve_space_{i + 1}": s for i, s in enumerate([*saved, statistics[4]])}
        gradients = raw.FusedBatchNormGradV3(
            y_backprop=x(*shape), x=image, scale=scale, **reserved, **attrs
        )
        return [y, *statistics[:2], *gradients]

    def sparse(logits, labels):
        return list(raw.SparseSoftmaxCrossEntropyWithLogits(features=logits, labels=labels))

    def dense(logits, labels):
        return list(raw.SoftmaxCrossEntropyWithLogits(features=logits, labels=labels))

    yield [
        batch_norm([2, 2, 3, 2], -1, exponential_avg_factor=0.25),
        sparse(x.of([[1, 2, 3], [1000, 0, -INF]]), x.of([0, 1], i64)),
        dense(x(2, 3), x(1, 3)),
    ]
    yield sparse(x(2, 3), x.sizes(0, 3))[1]
    yield batch_norm([2, 3, 2, 2], -1, is_training=False)
    yield batch_norm([2, 2, 1, 2, 3], 1, data_format="NCDHW")
    image = x(1, 2, 2, 6)
    yield with_gradients(raw.LRN(input=image, depth_radius=2, alpha=0.5, beta=0.75), image)
    yield [raw.L2Loss(t=x(2, 3)), raw.EuclideanNorm(input=x(2, 3), axis=x.sizes(1))]
    yield [sparse(x(0, 3), x.sizes()), dense(x(0, 3), x(0, 3))]
    yield sparse(x(2, 3), x.sizes(-1, 0))
    yield sparse(x(2, 3), x.sizes(0))
    yield sparse(x(0, 0), x.sizes())
    yield dense(x(2, 3), x(2, 2))
    yield dense(x(3), x(3))
    vectors = {"scale": x(3), "offset": x(2), "mean": x(0), "variance": x(0)}
    yield raw.FusedBatchNorm(x=x(1, 2, 2, 2), **vectors)[0]
    yield raw.FusedBatchNorm(x=x(2, 3), **vectors)[0]
    yield raw.LRNGrad(input_grads=x(1, 1, 1, 2), input_image=image, output_image=image)


@topic("but_batch")
def images(x):
    """Resizing, and moving blocks between the axes."""

    def resize(method, size, **attrs):
        image = x(2, 3, 4, 2)
        y = getattr(raw, f"Resize{method}")(images=image, size=x.sizes(*size), **attrs)
        original = {"size": x.sizes(3, 4)} if "Near" in method else {"original_image": image}
        gradient = getattr(raw, f"Resize{method}Grad")(grads=x(2, *size, 2), **original, **attrs)
        return [y, gradient]

    def to_batch(shape, blocks, paddings):
        return raw.SpaceToBatchND(input=x(*shape), block_shape=blocks, paddings=x.of(paddings, i32))

    def to_space(shape, blocks, crops):
        return raw.BatchToSpaceND(input=x(*shape), block_shape=blocks, crops=x.of(crops, i32))

    yield [
        resize("Bilinear", [5, 3], half_pixel_centers=True),
        to_batch([2, 3, 4, 2], [2, 3], [[1, 0], [0, 2]]),
        to_space([12, 2, 2, 1], [2, 3], [[1, 0], [0, 2]]),
    ]
    if x.known == "but_batch":
        return
    for method in "Bilinear", "Bicubic", "NearestNeighbor":
        yield [
            resize(method, [7, 3]),
            resize(method, [1, 7], align_corners=True),
            resize(method, [2, 9], half_pixel_centers=True),
        ]
    yield [
        to_batch([1, 4, 2, 2], [2], [[0, 0]]),
        raw.SpaceToBatch(input=x(1, 2, 3, 1), paddings=[[0, 0], [1, 0]], block_size=2),
        raw.SpaceToDepth(input=x(1, 2, 4, 3), block_size=2),
        raw.DepthToSpace(input=x(2, 1, 2, 8), block_size=2),
        raw.ExtractImagePatches(
            images=x(1, 5, 4, 2),
            ksizes=[1, 2, 3, 1],
            strides=[1, 2, 1, 1],
            rates=[1, 3, 1, 1],
            padding="SAME",
        ),
    ]
    yield to_batch([1, 3, 1], [2], [[0, 0]])
    yield to_batch([1, 3, 1], [2], [[-1, 0]])
    yield to_batch([1, 3], [1, 1], [[0, 0], [0, 0]])
    yield to_space([3, 2, 1], [2], [[0, 0]])
    yield to_space([2, 2, 1], [2], [[3, 2]])
    yield raw.SpaceToDepth(input=x(1, 3, 4, 1), block_size=2)
    yield raw.DepthToSpace(input=x(1, 1, 1, 6), block_size=2)
    yield raw.ResizeBilinear(images=x(1, 2, 2, 1), size=x.sizes(0, 2))
    yield raw.ResizeBilinear(images=x(1, 0, 2, 1), size=x.sizes(2, 2))


@topic("all")
def einsum(x):
    """Einsum with diagonals, ellipses and scalars, and the stacked products."""

    def einsum(equation, *shapes):
        # Two ellipses need ranks.
        known = "rank" if x.known == "nothing" and equation.count("...") == 3 else None
        inputs = [x.of(x.numbers(*shape), known=known) for shape in shapes]
        return raw.Einsum(inputs=inputs, equation=equation)

    yield [
        einsum("abcd,cde->abe", [2, 3, 2, 3], [2, 3, 5]),
        einsum("aecd,abcd->acbe", [2, 4, 2, 3], [2, 2, 2, 3]),
        einsum("...ab,...bc->...ca", [2, 1, 2, 3], [3, 3, 2]),
        einsum("aab->bb", [2, 2, 3]),
    ]
    yield einsum("ab,bc->ac", [2, 3], [2, 2])
    yield [
        einsum("a...b,bc->c...a", [2, 2, 1, 3], [3, 2]),
        einsum("ab,cd->ca", [2, 3], [3, 2]),
        einsum("ab->ba", [2, 3]),
        einsum("aa->", [3, 3]),
        einsum(",->", [], []),
        einsum("a,->a", [3], []),
        einsum("ab,bc->ac", [2, 0], [0, 2]),
        raw.BatchMatMul(x=x(2, 2, 3), y=x(2, 2, 3), adj_y=True),
        raw.BatchMatMulV3(x=x(2, 3, dtype=tf.int8), y=x(2, 3, 1, dtype=tf.int8), Tout=i32),
        raw.ArgMax(input=x(2, 3, 4), dimension=x.of(-2, i32)),
    ]
    yield einsum("aa->a", [2, 3])
    yield einsum("ab->a", [2])
    yield einsum("...a,...a->...", [2, 3], [3, 3])
    yield raw.BatchMatMul(x=x(1, 2, 2), y=x(2, 2, 2))
    yield raw.ArgMin(input=x(2, 3), dimension=x.of(2, i32))


@topic("but_batch")
def fourier(x):
    """Fourier transforms of smooth and prime lengths, and the complex numbers between them."""

    def real(op, shape, *lengths):
        return op(input=x(*shape) / 8, fft_length=x.sizes(*lengths))

    spectrum = raw.RFFT(input=x(2, 26) / 8, fft_length=[24])
    passed_on = tf.function(lambda z: z[:, ::-1] * (0.5 - 1j), autograph=False)(
        tf.ensure_shape(spectrum, [None, None])
    )
    yield [
        raw.ComplexAbs(x=spectrum),
        raw.IRFFT(input=passed_on, fft_length=[9]),
        parts(raw.IFFT(input=x.complex(1, 67))),
    ]
    if x.known == "but_batch":
        return
    if x.known == "all":
        audio = tf.ensure_shape(x(2, 20), [2, 20]) / 8
        spectrogram = tf.signal.stft(audio, 6, 4)
        yield with_gradients(tf.abs(tf.roll(spectrogram, 1, 2)[:, 1:, ::2]), audio)
        yield with_gradients(tf.signal.inverse_stft(tf.cumsum(spectrogram, 1), 6, 4), audio)
    yield [parts(raw.FFT(input=x.complex(2, n))) for n in (0, 1, 14)]
    yield parts(raw.FFT2D(input=x.complex(3, 4)))
    yield parts(real(raw.RFFT2D, [2, 3, 5], 2, 5))
    yield raw.IRFFT3D(input=x.complex(2, 3, 3), fft_length=x.sizes(2, 3, 4))
    yield parts(real(raw.RFFT, [3], 4))
    yield parts(real(raw.RFFT, [3], -1))
    yield raw.IRFFT(input=x.complex(2), fft_length=x.sizes(4))
    a, b = x.complex(2, 3), raw.Complex(real=x.of([0, 3, -1]), imag=x.of([0, 4, 0]))
    results = [a + b, a - b, b / (a + 2), raw.DivNoNan(x=a, y=b), -a, raw.Conj(input=a), tf.exp(b)]
    results += [raw.Square(x=a), raw.Sign(x=b), raw.Sum(input=a, axis=0), tf.add_n([a, a])]
    results += [raw.Cast(x=x(2), DstT=tf.complex64), tf.concat([a, tf.zeros_like(a)], 1)]
    yield [parts(z) for z in results] + [raw.Angle(input=b), raw.Cast(x=b, DstT=f64)]


@topic("rank")
def matrices(x):
    """Factors, solutions and determinants, also where a pivot is zero."""
    square = np.array([[[0, 2, 1], [1, 1, -3], [4, 0, 1]], [[2, 0, 0], [1, 0, 3], [5, 1, 1]]])
    a, positive = x.of(square, f64), x.of(square @ square.transpose(0, 2, 1), f64)
    singular = x.of([[1, 2], [2, 4]])
    yield [
        raw.Cholesky(input=positive),
        raw.MatrixSolve(matrix=a, rhs=x(2, 3, 2, dtype=f64), adjoint=True),
        raw.MatrixDeterminant(input=a),
    ]
    if x.known == "rank":
        return
    yield [raw.MatrixInverse(input=a), *raw.LogMatrixDeterminant(input=a)]
    yield [
        raw.MatrixTriangularSolve(
            matrix=positive, rhs=x(3, 2, dtype=f64), lower=lower, adjoint=adjoint
        )
        for lower, adjoint in itertools.product([False, True], repeat=2)
    ]
    yield [raw.MatrixDeterminant(input=singular), raw.MatrixInverse(input=x(2, 0, 0))]
    yield raw.MatrixInverse(input=singular)
    yield raw.MatrixInverse(input=x(2, 3))
    yield raw.Cholesky(input=x(3))
    yield raw.MatrixSolve(matrix=a, rhs=x(2, 2, 2, dtype=f64))
    yield raw.MatrixSolve(matrix=a, rhs=x(1, 3, 2, dtype=f64))


@family("layers")(form="binary")
def functions(c):
    """Special functions across their domains and at their poles."""
    x = Inputs("rank")
    sizes = [0, 1e-20, 1e-3, 0.3, 0.5, 0.999999, 1, 1.5, 2, 9.75, 10, 33.25, 1e15, INF]
    wide = x.of([NAN, *sizes, *np.negative(sizes[1:])], f64)
    names = "Lgamma Digamma Ndtri Erfinv Asin Acos Atan Sinh Cosh Asinh Acosh Atanh".split()
    pairs = itertools.product([0, -1, 2.5, INF, NAN], repeat=2)
    left, right = (x.of(column, f64) for column in zip(*pairs))
    names_of_two = "Xlogy Xlog1py Xdivy MulNoNan Atan2".split()
    features, gradients = x.of([-2, -0.5, 0, 0.5, 6, 7]), x(6)
    activations = "Relu6 LeakyRelu Elu Selu Softplus Softsign Rsqrt Reciprocal".split()
    shifted, distances = x.of([-7] * 4, tf.int8), x.of([-1, 2, 7, 9], tf.int8)
    c.step(tf.group(x.assignments))
    c.step(
        [call(name, wide) for name in names],
        [call(name, left, right) for name in names_of_two],
        [call(f"{name}Grad", gradients, features) for name in activations],
        [call(name, shifted, distances) for name in ("LeftShift", "RightShift")],
    )
