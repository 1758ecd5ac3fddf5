"""Opens a picture, and draws it as a person sees it."""

import io
from functools import partial

import pi_heif
from PIL import Image, ImageOps

from extraction import limits
from extraction.content import Block, Place, scan

FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "HEIF"]
SMALLEST = (16, 100)  # a picture with a shorter short or long edge is an icon, a bullet or a rule

Image.MAX_IMAGE_PIXELS = None  # we have our own limit
pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)


def embedded_scan(data: bytes, place: Place | None = None) -> Block | None:
    """None for a picture that is tiny, huge, a vector drawing or unreadable."""
    try:
        short, long = sorted(open_image(data).size)
    except Exception:  # a broken picture must not cost the document around it
        return None
    if short < SMALLEST[0] or long < SMALLEST[1] or short * long > limits.PIXELS:
        return None
    return scan(partial(draw, data), place)


def open_image(data: bytes) -> Image.Image:
    """Reads only its header."""
    return Image.open(io.BytesIO(data), formats=FORMATS)


def draw(data: bytes, frame: int = 0, *, for_model: bool = False) -> Image.Image:
    image = open_image(data)
    image.seek(frame)
    if for_model:  # a large JPEG is decoded much faster at a fraction of its size
        image.draft(None, (limits.PICTURE_EDGE, limits.PICTURE_EDGE))
    return as_seen(_with_square_pixels(image))


def _with_square_pixels(image: Image.Image) -> Image.Image:
    """A fax has half as many rows to the inch as columns."""
    across, down = map(float, image.info.get("dpi", (0, 0)))
    if image.format == "TIFF" and down and 1.5 < across / down < 2.5:
        return image.resize((image.width, round(image.height * across / down)))
    return image


def as_seen(image: Image.Image) -> Image.Image:
    """Upright, in RGB or grey, and on white where it is transparent."""
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16 bits of grey, which a conversion would clip to white
        return image.convert("I").point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        page = Image.new("RGB", image.size, "white")
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        page.paste(layer, mask=layer)
        return page
    if image.mode in ("RGB", "L"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")
