"""Draws an image again for people other than its uploader: its own format and size, and only its pixels."""

import contextlib
import io
from collections.abc import Iterator
from typing import Any

from PIL import Image, ImageCms, ImageOps, ImageSequence, TiffImagePlugin

from extraction import limits, refusals
from extraction.answers import Copy
from extraction.pictures import FORMATS

ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")  # a JPEG's further pictures are previews and depth maps
OPTIONS: dict[str, dict[str, Any]] = {
    "JPEG": {"quality": 90},
    "GIF": {"disposal": 2},  # each frame is whole, so the one before must not show through
    "WEBP": {"quality": 90, "method": 2},
    "AVIF": {"quality": 80, "speed": 9, "max_threads": 1},
}


def copy(data: bytes) -> Copy:
    image = Image.open(io.BytesIO(data), formats=FORMATS)
    kind = "JPEG" if image.format in ("MPO", "HEIF") else str(image.format)
    options = dict(OPTIONS.get(kind, {}))
    if kind == "WEBP":
        options["lossless"] = b"VP8L" in data
    output = io.BytesIO()
    if kind == "TIFF":
        _save_pages(image, output)
    elif kind in ANIMATED and getattr(image, "is_animated", False):
        _animate(image, options).save(output, kind, **options)
    else:
        _bare(image).save(output, kind, **options)
    if output.getbuffer().nbytes > limits.SHARED_COPY_BYTES:
        raise refusals.too_large("its copy is over the limit")
    return Copy(output.getvalue(), f"image/{kind.lower()}")


def _save_pages(image: Image.Image, output: io.BytesIO) -> None:
    """One at a time, since `save_all` would hold all the pages of a long scan in memory."""
    with TiffImagePlugin.AppendingTiffWriter(output) as tiff:
        for page in ImageSequence.Iterator(image):
            compression = "jpeg" if page.info.get("compression") == "jpeg" else "tiff_adobe_deflate"
            _bare(page).save(tiff, "TIFF", compression=compression, dpi=page.info.get("dpi"))
            tiff.newFrame()


def _animate(image: Any, options: dict[str, Any]) -> Image.Image:
    """Returns the first frame, and puts the rest into the options."""
    if "loop" in image.info:
        options["loop"] = image.info["loop"]
    frames = _frames(image)
    first = next(frames)
    if image.format == "GIF":  # its writer takes one at a time, and keeps a quarter of the bytes
        options.update(save_all=True, append_images=frames)
    else:
        rest = list(frames)
        durations = [frame.info["duration"] for frame in (first, *rest)]
        options.update(save_all=True, append_images=rest, duration=durations)
    return first


def _frames(image: Any) -> Iterator[Image.Image]:
    start = 1 if image.info.get("default_image") else 0  # a PNG's stand-in for viewers that cannot animate
    for number in range(start, image.n_frames):
        image.seek(number)
        frame = _bare(image)
        frame.info["duration"] = image.info.get("duration", 0)
        yield frame


def _bare(image: Image.Image) -> Image.Image:
    """Upright and in sRGB, since the orientation and the colour profile go with the other metadata."""
    bare = ImageOps.exif_transpose(image)  # a plain copy, without the tags that a TIFF would save again
    if bare.mode in ("P", "PA") or "transparency" in bare.info:
        bare = bare.convert("RGBA" if bare.has_transparency_data else "RGB")
    if (profile := image.info.get("icc_profile")) and bare.mode in ("RGB", "RGBA", "CMYK"):
        mode = "RGBA" if bare.mode == "RGBA" else "RGB"
        with contextlib.suppress(ImageCms.PyCMSError):  # a browser ignores a broken profile too
            srgb = ImageCms.createProfile("sRGB")
            bare = ImageCms.profileToProfile(bare, io.BytesIO(profile), srgb, outputMode=mode) or bare
    bare.info = {}
    return bare
