"""Colours, warps and boxes."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import f32, family, i32, raw

case = family("images")
PIXELS = np.random.default_rng(0).integers(0, 9, (2, 3, 4, 3)).astype("f4") / 8


@case()
def colors(c):
    """Hue, saturation and contrast, also of grey and of an unknown rank."""
    images, hidden = tf.constant(PIXELS), c.feed("pixels", PIXELS[0])
    c.step(
        [tf.image.rgb_to_hsv(x) for x in (hidden, [0.5, 0.5, 0.5], [[0.0, 0.0, 0.0]])],
        tf.image.hsv_to_rgb(images),
        [raw.AdjustHue(images=hidden - 0.25, delta=turn) for turn in (0.3, -0.9)],
        [raw.AdjustSaturation(images=images, scale=factor) for factor in (0.3, 4.0)],
        [raw.AdjustContrastv2(images=x, contrast_factor=1.5) for x in (images, hidden)],
    )
    c.step(tf.image.rgb_to_hsv(hidden[..., :2]))


@case()
def warps(c):
    """Each way to fill and to read, for transforms and for crops."""
    moves = [[0.8, -0.6, -3.3, 0.6, 0.8, 1.2, 0, 0], [3.1, 0, 0.2, 0, -2.6, 0.1, -0.5, 0]]
    boxes = [[0.1, 0.2, 0.9, 0.7], [1.0, -0.3, 0.0, 1.2]]

    def crop(size, owners=(1, 0), **options):
        return raw.CropAndResize(
            image=PIXELS, boxes=boxes, box_ind=owners, crop_size=size, **options
        )

    c.step(
        [
            raw.ImageProjectiveTransformV3(
                images=PIXELS[..., :1],
                transforms=moves,
                output_shape=[4, 5],
                fill_value=7.0,
                interpolation=method,
                fill_mode=mode,
            )
            for mode in ("CONSTANT", "NEAREST", "REFLECT", "WRAP")
            for method in ("NEAREST", "BILINEAR")
        ],
        crop([2, 4], extrapolation_value=-1.0),
        crop(c.feed("size", [1, 3], i32), method="nearest"),
    )
    c.step(crop([2, 2], owners=[0, 2]))


@case()
def boxes(c):
    """Suppression, with ties, flipped and empty boxes, and padding."""
    corners = [
        [0, 0, 1, 1],
        [1, 1.1, 0, 0.1],
        [0, 5, 1, 6],
        [0, 5, 1, 6.5],
        [2, 2, 2, 3],
        [0, 0, 1, 3],
    ]
    given = {"boxes": corners, "scores": c.feed("scores", [0.5, 0.9, 0.7, 0.7, 0.3, 0.1], f32)}
    c.step(
        [raw.NonMaxSuppressionV2(max_output_size=n, iou_threshold=0.5, **given) for n in (0, 2, 9)],
        raw.NonMaxSuppressionV3(max_output_size=9, iou_threshold=0.7, score_threshold=0.3, **given),
        list(
            raw.NonMaxSuppressionV4(
                max_output_size=8,
                iou_threshold=0.2,
                score_threshold=0.0,
                pad_to_max_output_size=True,
                **given,
            )
        ),
    )
    c.step(raw.NonMaxSuppressionV2(max_output_size=1, iou_threshold=1.5, **given))
