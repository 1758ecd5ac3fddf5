"""Makes the picture that a model gets: upright, small enough for every vendor, and without metadata."""

import io

from PIL import Image, ImageOps

from extraction import limits, refusals
from extraction.content import Content, File

FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF"]
JPEG_QUALITIES = (88, 70, 40)

Image.MAX_IMAGE_PIXELS = None  # `read` has its own limit


def read(file: File) -> Content:
    image = Image.open(io.BytesIO(file.data), formats=FORMATS)
    if image.width * image.height > limits.PIXELS:
        raise refusals.too_large(f"an image can have at most {limits.PIXELS // 10**6} million pixels")
    if image.format == "TIFF" and getattr(image, "is_animated", False):
        raise refusals.unsupported("It is a TIFF with several pages: attach each page as an image.")
    kind = "jpeg" if image.format == "MPO" else str(image.format).lower()  # a camera's JPEG with extras
    return Content(f"image/{kind}", pictures=[_encoded(_flattened(_fitted(image)), lossless=kind != "jpeg")])


def _fitted(image: Image.Image) -> Image.Image:
    edges = (limits.PICTURE_EDGE, limits.PICTURE_EDGE)
    image.draft(None, edges)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16 bits of grey, which a conversion would clip to white
        image = image.convert("I").point(lambda level: level / 256)
    if image.mode not in ("RGB", "RGBA", "L") or "transparency" in image.info:
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail(edges, Image.Resampling.LANCZOS)
    return image


def _flattened(image: Image.Image) -> Image.Image:
    """On white, since vendors put black under what is transparent. Only the pixels come along."""
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image if image.mode == "RGBA" else None)
    return page


def _encoded(image: Image.Image, *, lossless: bool) -> bytes:
    ways: list[tuple[str, dict[str, int]]] = [("JPEG", {"quality": quality}) for quality in JPEG_QUALITIES]
    for kind, options in [("PNG", {}), *ways] if lossless else ways:
        image.save(output := io.BytesIO(), kind, **options)
        if output.tell() <= limits.PICTURE_BYTES:
            break
    return output.getvalue()
