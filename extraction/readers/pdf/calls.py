"""PDFium's functions that are called for every character or object, with plain addresses as arguments.

pypdfium2's own bindings make a Python object of each pointer, which takes longer than the call itself.
"""

import ctypes
from ctypes import c_int, c_uint, c_void_p
from typing import Any

import pypdfium2.raw as pdfium


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


def reference(pointer: Any) -> Any:
    """For the functions below that name no arguments. ctypes passes this on without converting it."""
    return ctypes.byref(ctypes.c_char.from_address(address(pointer)))


def _bound(name: str, result: Any, *arguments: Any) -> Any:
    # Unlike CFUNCTYPE, this does not release the interpreter's lock for each call.
    function: Any = ctypes.PYFUNCTYPE(result)(address(getattr(pdfium, name)))
    function.argtypes = arguments or None
    return function


unicode_at = _bound("FPDFText_GetUnicode", c_uint, c_void_p, c_int)
box_at = _bound("FPDFText_GetLooseCharBox", c_int)
origin_at = _bound("FPDFText_GetCharOrigin", c_int, c_void_p, c_int, c_void_p, c_void_p)
matrix_at = _bound("FPDFText_GetMatrix", c_int, c_void_p, c_int, c_void_p)
size_at = _bound("FPDFText_GetFontSize", ctypes.c_double, c_void_p, c_int)
object_at = _bound("FPDFText_GetTextObject", c_void_p, c_void_p, c_int)
is_unmapped_at = _bound("FPDFText_HasUnicodeMapError", c_int)
font_of = _bound("FPDFTextObj_GetFont", c_void_p, c_void_p)
render_mode_of = _bound("FPDFTextObj_GetTextRenderMode", c_int, c_void_p)
page_object = _bound("FPDFPage_GetObject", c_void_p)
form_object = _bound("FPDFFormObj_GetObject", c_void_p, c_void_p, ctypes.c_ulong)
type_of = _bound("FPDFPageObj_GetType", c_int, c_void_p)
clip_of = _bound("FPDFPageObj_GetClipPath", c_void_p, c_void_p)
count_paths = _bound("FPDFClipPath_CountPaths", c_int, c_void_p)


def xfa_packet(document: Any, index: int) -> bytes:
    pdfium.FPDF_GetXFAPacketContent(document, index, None, 0, length := ctypes.c_ulong())
    buffer = ctypes.create_string_buffer(length.value)
    pdfium.FPDF_GetXFAPacketContent(document, index, buffer, len(buffer), length)
    return buffer.raw


def text_from(function: Any, *arguments: Any, encoding: str = "utf-16-le") -> str:
    """For the functions that fill a buffer, and tell how long it must be when they get none."""
    length = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(length)
    function(*arguments, ctypes.cast(buffer, function.argtypes[-2]), length)
    return buffer.raw.decode(encoding, "replace").rstrip("\0")
