"""The steps of OCR. Only `extraction.ocr` imports them, since they need the `ocr` extra."""

import os

# Read when NumPy and OpenCV load. Each would otherwise reserve memory for a thread on every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
