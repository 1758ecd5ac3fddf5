"""Makes the pictures that a model gets: upright, small enough for every vendor, and without metadata."""

import io
from collections import Counter
from functools import partial

from PIL import ExifTags, Image, ImageSequence

from extraction import limits, pictures, pieces, refusals
from extraction.content import Content, File, Omission, Place, collect, scan

ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")  # a JPEG's further pictures are previews and depth maps
KINDS = {"MPO": "jpeg", "HEIF": "heic"}
JPEG_QUALITIES = (88, 70, 40)


def read(file: File) -> Content:
    image = pictures.open_image(file.data)
    kind = KINDS.get(str(image.format), str(image.format).lower())
    frames = _pages(image)
    left_out: Counter[Omission] = Counter()
    if image.format in ANIMATED:
        left_out[Omission.FRAME] = getattr(image, "n_frames", 1) - 1
    if len(frames) == 1:
        draw = partial(pictures.draw, file.data, frames[0])
        whole = draw(for_model=True)
        bands = pieces.bands_in(*whole.size)
        shown, left_out[Omission.PIECE] = pieces.cut(whole)
        scans = collect(scan(partial(pieces.draw_band, draw, number, bands)) for number in range(bands))
    else:
        pages = [partial(pictures.draw, file.data, frame) for frame in frames]
        shown = [pieces.fit(page(for_model=True)) for page in pages[: limits.PICTURE_PIECES]]
        left_out[Omission.PAGE] = len(pages) - len(shown)
        scans = collect(scan(page, Place("page", number)) for number, page in enumerate(pages, 1))
    encoded = [_encoded(picture, lossless=kind not in ("jpeg", "heic")) for picture in shown]
    return Content(f"image/{kind}", scans, +left_out, pictures=encoded)


def _pages(image: Image.Image) -> list[int]:
    """The numbers of the frames that are pages. Most images have one."""
    pages: list[int] = []
    for frame in ImageSequence.Iterator(image) if image.format in ("TIFF", "HEIF") else [image]:
        if frame.width * frame.height > limits.PIXELS:
            raise refusals.too_large(f"an image can have at most {limits.PIXELS // 10**6} million pixels")
        if len(pages) == limits.IMAGE_PAGES:
            raise refusals.too_large(f"an image can have at most {limits.IMAGE_PAGES:,} pages")
        is_preview = frame.format == "TIFF" and frame.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
        if not is_preview:
            pages.append(frame.tell())
    return pages or [0]


def _encoded(picture: Image.Image, *, lossless: bool) -> bytes:
    bare = Image.new("RGB", picture.size)
    bare.paste(picture)  # only the pixels come along
    ways: list[tuple[str, dict[str, int]]] = [("JPEG", {"quality": quality}) for quality in JPEG_QUALITIES]
    for kind, options in [("PNG", {}), *ways] if lossless else ways:
        bare.save(output := io.BytesIO(), kind, **options)
        if output.tell() <= limits.PICTURE_BYTES:
            break
    return output.getvalue()
