"""The ink on the flattened page, in which rules and marks are looked for."""

import math

import cv2
import numpy as np
from PIL import Image

from extraction import limits
from extraction.arranging import Area
from extraction.arranging.shapes import around
from extraction.recognition.flattening import Numbers


class FlatPage:
    """The part around the lines of text, scaled so that those are `text_height` pixels high."""

    def __init__(self, image: Image.Image, projection: Numbers, texts: list[Area], text_height: int) -> None:
        self.height = float(np.median([text.height for text in texts]))
        self.area = area = around(texts).grown(4 * self.height)
        scale = min(text_height / self.height, math.sqrt(limits.OCR_PIXELS / (area.width * area.height)))
        zoom = np.array([[scale, 0, -scale * area.left], [0, scale, -scale * area.top], [0, 0, 1]])
        factor = max(1, round(1 / scale))  # averaged first, or a hairline would fall between the samples
        grey = np.asarray(image.convert("L").reduce(factor))
        size = math.ceil(area.width * scale), math.ceil(area.height * scale)
        matrix = zoom @ projection @ np.diag([factor, factor, 1])
        self.scale = scale
        self.grey = cv2.warpPerspective(grey, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        self.contrast = cv2.absdiff(self.grey, cv2.medianBlur(self.grey, text_height * 7 // 8 | 1))
        # Beyond the image, the letters that its edge cuts are drawn out into long strokes.
        inside = cv2.warpPerspective(np.ones_like(grey), matrix, size, flags=cv2.INTER_NEAREST)
        self.contrast[inside == 0] = 0

    def area_of(self, x: int, y: int, width: int, height: int) -> Area:
        left, top = self.area.left + x / self.scale, self.area.top + y / self.scale
        return Area(left, top, left + width / self.scale, top + height / self.scale)
