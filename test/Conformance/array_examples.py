"""What op_examples.py needs for the ops that rearrange, search and group elements."""

from typing import Any

A, B, ROW, FLAGS = [[5, 2], [0, 7]], [[3, 2], [1, 4]], [1, 0], [[1, 0], [0, 1]]
WIDE, ITEMS, IDS = [[5, 2, 7], [0, 7, 1]], [5, 2, 5, 0], [0, 2]
BAND, PACKED, SORTED = [0, 1], [[[1, 2], [3, 4]]], [[0, 3], [1, 1]]

INPUTS: dict[str, list[Any]] = {
    "Bincount DenseBincount": [[1, 0, 1], 3, [2, 3, 4]],
    "BroadcastArgs": [[2, 1], [3]],
    "Case StatelessCase": [0, (A,)],
    "Concat": [1, (A, B)],
    "ConcatOffset": [1, ([2, 1], [2, 3])],
    "Cumsum Cumprod CumulativeLogsumexp NthElement TopKV2": [WIDE, 1],
    "DynamicPartition": [A, ROW],
    "Empty InvertPermutation": [ROW],
    "HistogramFixedWidth": [A, [1, 7], 3],
    "InTopK ReverseSequence": [A, ROW],
    "InTopKV2": [A, [1, 1], 1],
    "LinSpace": [1, 7, 4],
    "ListDiff": [ITEMS, [2, 3]],
    "LowerBound UpperBound": [SORTED, B],
    "MatrixBandPart": [WIDE, 0, 1],
    "MatrixDiagPartV2 MatrixDiagPartV3": [A, BAND, 9],
    "MatrixDiagV2 MatrixDiagV3": [PACKED, BAND, -1, -1, 9],
    "MatrixSetDiag": [A, ROW],
    "MatrixSetDiagV2 MatrixSetDiagV3": [A, B, BAND],
    "MirrorPad Pad": [A, FLAGS],
    "MirrorPadGrad": [WIDE, [[0, 0], [1, 0]]],
    "PadV2": [A, FLAGS, 9],
    "ParallelDynamicStitch": [([2, 0], [1, 3]), (A, B)],
    "Print": [A, (ROW,)],
    "PrintV2": [1],
    "Reverse": [A, ROW],
    "ReverseV2 UniqueV2 UniqueWithCountsV2": [A, [1]],
    "Roll": [WIDE, [1], [1]],
    "SegmentSum SegmentMean SegmentProd SegmentMin SegmentMax": [A, IDS],
    "SparseFillEmptyRows": [[[0, 1], [2, 0]], ROW, [4, 2], 9],
    "SparseFillEmptyRowsGrad": [IDS, ITEMS],
    "SparseReorder": [FLAGS, ROW, [2, 2]],
    "SparseReshape": [FLAGS, [2, 2], [-1]],
    "SparseTensorDenseAdd SparseTensorDenseMatMul": [FLAGS, [3, 2], [2, 2], A],
    "SparseToDense": [IDS, [4], ROW, 9],
    "SplitV": [WIDE, [1, -1], 1],
    "StridedSliceGrad": [[2, 2], ROW, [2, 2], [1, 1], [ROW]],
    "Unique UniqueWithCounts": [ITEMS],
    "UnravelIndex": [ITEMS, [2, 3]],
}
for kind in "Sum Prod Min Max".split():
    INPUTS[f"UnsortedSegment{kind}"] = [A, [2, 2], 3]
for kind in "Sum Mean SqrtN".split():
    INPUTS[f"SparseSegment{kind}"] = [A, ROW, [1, 1]]
    for ending in "WithNumSegments Grad GradV2".split():
        INPUTS[f"SparseSegment{kind}{ending}"] = [A, ROW, [1, 1], 3]

# By op, the attributes that have no default.
REQUIRED = {
    "Bucketize": {"boundaries": "list { f: [1, 5] }"},
    "DynamicPartition": {"num_partitions": "i: 2"},
    "ReverseSequence": {"seq_dim": "i: 1"},
    **dict.fromkeys(["Case", "StatelessCase"], {"branches": 'list { func { name: "same_$" } }'}),
    **dict.fromkeys(["CheckNumerics", "CheckNumericsV2"], {"message": 's: "checked"'}),
    "InTopK": {"k": "i: 1"},
    **dict.fromkeys(["MirrorPad", "MirrorPadGrad"], {"mode": 's: "REFLECT"'}),
}
CHANGED = {"align": 's: "LEFT_RIGHT"'}
REFUSED = {
    "LowerBound UpperBound": "DT_STRING",
    "SparseFillEmptyRowsGrad SparseTensorDenseMatMul StridedSliceGrad": "DT_BOOL DT_STRING",
    "MirrorPadGrad": "DT_BOOL DT_STRING",
    "Print": "first_n",
    "PrintV2": "output_stream end",
}
