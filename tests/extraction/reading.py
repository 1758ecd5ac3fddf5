"""Calls the readers here, and not in a process of their own."""

from extraction import kinds, layout
from extraction.content import File


def read(data, name="", **options):
    return kinds.read(File(data, name, **options))


def text_of(data, name="", **options):
    """As a model gets it."""
    return layout.lay_out(read(data, name, **options).blocks)[0]
