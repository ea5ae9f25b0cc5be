"""What op_examples.py needs for layers, transforms and matrices.

Windows move only along the third axis, which is spatial whether channels come first or last.
"""

from __future__ import annotations

from typing import Any

A, B = [[5, 2], [0, 7]], [[3, 2], [1, 4]]
# Of the shapes [1, 2, 2, 2], [1, 2, 1, 2] and [1, 1, 2, 2].
IMAGE, COLUMN, FILTER = [[A, B]], [[A[:1], B[:1]]], [[B]]
SHAPE, STEP = [1, 2, 2, 2], [1, 1, 2, 1]
VECTOR, ZEROS = [2, 1], [[0, 0], [0, 0]]

INPUTS: dict[str, list[Any]] = {
    "AccumulateNV2 Einsum": [(A, B)],
    "AvgPool MaxPool MaxPoolWithArgmax LRN ExtractImagePatches SpaceToDepth": [IMAGE],
    "AvgPool3D MaxPool3D": [[IMAGE]],
    "AvgPoolGrad": [SHAPE, COLUMN],
    "AvgPool3DGrad": [[1, *SHAPE], [[[A]]]],
    "BatchToSpace": [IMAGE * 4, ZEROS],
    "BatchToSpaceND": [IMAGE * 2, VECTOR, ZEROS],
    "BiasAddV1": [A, VECTOR],
    "Cholesky": [[[4, 2], [2, 5]]],
    "Conv2D DepthwiseConv2dNative": [IMAGE, FILTER],
    "Conv2DBackpropFilter": [IMAGE, [1, 1, 2, 2], IMAGE],
    "Conv2DBackpropInput": [SHAPE, FILTER, IMAGE],
    "Conv3D": [[IMAGE], [FILTER]],
    "Conv3DBackpropFilterV2": [[IMAGE], [1, 1, 1, 2, 2], [[[A]]]],
    "Conv3DBackpropInputV2": [[1, *SHAPE], [FILTER], [[[A]]]],
    "DepthToSpace": [[[[[1, 2, 3, 4]]] * 4]],
    "DepthwiseConv2dNativeBackpropFilter": [IMAGE, [1, 1, 2, 1], IMAGE],
    "DepthwiseConv2dNativeBackpropInput": [SHAPE, [[[[2], [3]]]], IMAGE],
    "EuclideanNorm": [A, 1],
    "FFT3D IFFT3D": [IMAGE],
    "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3": [IMAGE, *[VECTOR] * 4],
    "FusedBatchNormGrad FusedBatchNormGradV2": [IMAGE, [[B, A]], *[VECTOR] * 3],
    "FusedBatchNormGradV3": [IMAGE, [[B, A]], *[VECTOR] * 4],
    "LRNGrad": [IMAGE] * 3,
    "MaxPool3DGrad": [[IMAGE], [[[A]]], [[[B]]]],
    "MaxPoolGrad": [IMAGE, COLUMN, COLUMN],
    "MaxPoolGradGrad": [IMAGE, COLUMN, IMAGE],
    "MaxPoolGradV2": [IMAGE, COLUMN, COLUMN, STEP, STEP],
    "MaxPoolV2": [IMAGE, STEP, STEP],
    "RFFT IRFFT": [A, [2]],
    "RFFT2D IRFFT2D": [A, [2, 2]],
    "RFFT3D IRFFT3D": [IMAGE, [2, 2, 2]],
    "ResizeBicubic ResizeBilinear ResizeNearestNeighbor": [IMAGE, [3, 2]],
    "ResizeBicubicGrad ResizeBilinearGrad": [IMAGE, COLUMN],
    "ResizeNearestNeighborGrad": [IMAGE, [3, 2]],
    "SpaceToBatch": [IMAGE, ZEROS],
    "SpaceToBatchND": [IMAGE, VECTOR, ZEROS],
    "SparseSoftmaxCrossEntropyWithLogits": [A, [1, 0]],
}


def integers(*values: int) -> str:
    return f"list {{ i: {list(values)} }}"


def required_attrs(op: str, names: set[str]) -> dict[str, str]:
    """The values of those of its attributes that have no default, or where that will not do."""
    step = integers(*STEP, *[1] * ("3D" in op))
    attrs = dict.fromkeys(["strides", "ksize", "ksizes"], step)
    attrs |= {"rates": integers(1, 1, 1, 1), "block_size": "i: 2", "padding": 's: "SAME"'}
    attrs["equation"] = 's: "ab,cb->ca"'
    if "explicit_paddings" in names:
        after = 0 if "Pool" in op else 1
        attrs["padding"] = 's: "EXPLICIT"'
        attrs["explicit_paddings"] = integers(0, 0, 0, 0, 1 - after, after, 0, 0)
    if op.startswith("Depthwise"):
        # TensorFlow wants the same stride on both axes.
        attrs |= {"strides": integers(1, 1, 1, 1), "explicit_paddings": integers(*[0] * 8)}
    return {name: value for name, value in attrs.items() if name in names}


def changed_attrs(op: str) -> dict[str, str]:
    """Another value for each attribute that has a default."""
    floats = "beta bias epsilon exponential_avg_factor tolerance".split()
    attrs = dict.fromkeys(floats, "f: 0.25")
    attrs["dilations"] = integers(*STEP, *[1] * ("3D" in op))
    attrs["explicit_paddings"] = integers(0, 0, 0, 0, 1, 1, 0, 0)
    return attrs | ({"data_format": 's: "NCDHW"'} if "3D" in op else {})
