"""What op_examples.py needs for the ops on text, ragged and sparse tensors, and colours."""

from typing import Any

ROW, FLAGS, SPLITS, ITEMS = [1, 0], [[0, 1], [1, 0]], [0, 3, 4], [5, 2, 5, 0]
SPARSE = [FLAGS, [3, 2], [2, 2]]
IMAGES = [[[[1, 2, 4], [7, 5, 3]], [[0, 6, 2], [3, 3, 3]]]]
BOXES = [[0, 0, 2, 2], [0, 0, 2, 3], [3, 3, 4, 4]]

INPUTS: dict[str, list[Any]] = {
    "AdjustContrastv2 AdjustHue AdjustSaturation": [IMAGES, 2],
    "ComputeAccidentalHits": [[[2], [7]], ITEMS],
    "CropAndResize": [IMAGES, [[0, 0, 1, 2]], [0], [2, 3]],
    "DecodeRaw": [[12345678, 20304050]],
    "HSVToRGB RGBToHSV": [IMAGES],
    "ImageProjectiveTransformV2": [IMAGES, [[0, 1, 0, 1, 0, 1, 0, 0]], [2, 3]],
    "ImageProjectiveTransformV3": [IMAGES, [[0, 1, 0, 1, 0, 1, 0, 0]], [2, 3], 9],
    "LogUniformCandidateSampler UniformCandidateSampler": [[[2], [7]]],
    "NonMaxSuppressionV2": [BOXES, [1, 2, 3], 3, 0],
    "NonMaxSuppressionV3 NonMaxSuppressionV4": [BOXES, [1, 2, 3], 3, 0, 0],
    "RaggedBincount": [SPLITS, ITEMS, 6, [1, 2, 3, 4]],
    "RaggedGather": [(SPLITS,), ITEMS, ROW],
    "RaggedRange": [ROW, [5, 2], 2],
    "RaggedTensorToSparse": [(SPLITS,), ITEMS],
    "RaggedTensorToTensor": [[2, 3], ITEMS, 9, (SPLITS,)],
    "RandomGamma RandomPoissonV2": [[2], ITEMS],
    "RegexReplace": [[121, 3], 1, 7],
    "SparseAdd": [*SPARSE, [[0, 0], [1, 0]], [1, 4], [2, 2], 1],
    "SparseBincount": [*SPARSE, 4, [5, 7]],
    "SparseConcat": [(FLAGS, FLAGS), ([3, 2], ROW), ([2, 2], [2, 3])],
    "SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul": [*SPARSE, [1, 2]],
    "SparseReduceSum": [*SPARSE, [0]],
    "SparseSlice": [*SPARSE, ROW, [1, 2]],
    "StatelessRandomGammaV2 StatelessRandomPoisson": [[2], ROW, [5, 2]],
    "StatelessRandomGammaV3": [[2], [7], ROW, 1, [5, 2]],
    "StaticRegexReplace UnicodeDecode": [[121, 3]],
    "StringNGrams": [ITEMS, SPLITS],
    "UnicodeEncode": [[97, 55296, 233, 98], SPLITS],
    "UnsortedSegmentJoin": [ITEMS, [1, 0, 1, 1], 3],
}

SAMPLER = {"num_true": "i: 1", "num_sampled": "i: 3", "unique": "b: true", "range_max": "i: 9"}
# By op, the attributes that have no default.
REQUIRED = {
    **dict.fromkeys(["UniformCandidateSampler", "LogUniformCandidateSampler"], SAMPLER),
    **dict.fromkeys(
        ["ImageProjectiveTransformV2", "ImageProjectiveTransformV3"],
        {"interpolation": 's: "BILINEAR"'},
    ),
    "ComputeAccidentalHits": {"num_true": "i: 1"},
    "RaggedGather": {"PARAMS_RAGGED_RANK": "i: 1", "OUTPUT_RAGGED_RANK": "i: 1"},
    "RaggedTensorToSparse": {"RAGGED_RANK": "i: 1"},
    "RaggedTensorToTensor": {
        "num_row_partition_tensors": "i: 1",
        "row_partition_types": 'list { s: "ROW_SPLITS" }',
    },
    "SparseConcat": {"concat_dim": "i: 1"},
    "StaticRegexReplace": {"pattern": 's: "1"', "rewrite": 's: "one"'},
    "StringNGrams": {
        "separator": 's: " "',
        "ngram_widths": "list { i: 2 }",
        "left_pad": 's: "<"',
        "right_pad": 's: ">"',
        "pad_width": "i: 1",
        "preserve_short_sequences": "b: false",
    },
    "UnicodeDecode": {"input_encoding": 's: "UTF-8"'},
    "UnicodeEncode": {"output_encoding": 's: "UTF-8"'},
}
CHANGED = {
    "errors": 's: "strict"',
    "extrapolation_value": "f: 1.5",
    "fill_mode": 's: "WRAP"',
    "method": 's: "nearest"',
}
