"""Runs the two PP-OCRv6 models that come with RapidOCR: one finds text, and one reads a line of it.

RapidOCR's own pipeline shrinks a tall image, misreads a turned page, and gives no letter's confidence.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

FINDER, READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
GRID = 32  # the finder takes multiples of this
LINE_HEIGHT = 48
NOTHING, SPACE = 0, -1  # their places in the alphabet

Floats = NDArray[np.float32]


class Letter(NamedTuple):
    text: str
    confidence: float
    middle: float  # as a fraction of its line's length


def text_chances(image: Image.Image) -> Floats:
    """For each pixel, how likely it is to lie in a line of text."""
    padding = ((0, -image.height % GRID), (0, -image.width % GRID), (0, 0))
    pixels = np.pad(np.asarray(image.convert("RGB")), padding, mode="edge")
    return _run(FINDER, pixels)[0, : image.height, : image.width]


def read_letters(line: Image.Image) -> list[Letter]:
    """The model names a letter, or nothing, for every few pixels. A wide letter is named several times."""
    width = max(LINE_HEIGHT // 3, round(line.width * LINE_HEIGHT / line.height))
    chances = _run(READER, np.asarray(line.resize((width, LINE_HEIGHT)).convert("RGB")))
    codes = chances.argmax(axis=1)
    letters = []
    for run in np.split(np.arange(len(codes)), np.flatnonzero(np.diff(codes)) + 1):
        middle = float(run.mean() + 0.5) / len(codes)
        if code := codes[run[0]]:
            letters.append(Letter(_alphabet()[code], float(chances[run, code].max()), middle))
        elif letters:
            # A faint decimal point that the model nearly named must cast doubt on its number.
            others = chances[run].max(axis=0)
            others[[NOTHING, SPACE, *codes[max(0, run[0] - 1) : run[-1] + 2]]] = 0
            confidence = min(letters[-1].confidence, 1 - float(others.max()))
            letters[-1] = letters[-1]._replace(confidence=confidence)
    return letters


def _run(model: str, pixels: NDArray[np.uint8]) -> Floats:
    blue_green_red = pixels.transpose(2, 0, 1)[::-1].astype(np.float32) / 127.5 - 1
    session = _session(model)
    answer: Floats = session.run(None, {session.get_inputs()[0].name: blue_green_red[np.newaxis]})[0][0]
    return answer


@cache
def _alphabet() -> list[str]:
    return ["", *_session(READER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session(model: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would plan memory anew for each line's length
    path = files("rapidocr") / "models" / model
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
