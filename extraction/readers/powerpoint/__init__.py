"""A PowerPoint presentation, slide by slide."""

from extraction.content import Content, File
from extraction.readers.office.package import Package
from extraction.readers.powerpoint.presentation import Presentation

USUAL, WITH_MACROS = (
    "application/vnd.openxmlformats-officedocument.presentationml",
    "application/vnd.ms-powerpoint",
)
MEDIA_TYPE = f"{USUAL}.presentation"
VARIANTS = {
    **{f"{USUAL}.{kind}.main+xml": f"{USUAL}.{kind}" for kind in ("slideshow", "template")},
    **{
        f"{WITH_MACROS}.{kind}.macroEnabled.main+xml": f"{WITH_MACROS}.{kind}.macroEnabled.12"
        for kind in ("presentation", "slideshow", "template")
    },
}


def read(file: File) -> Content:
    main = Package(file.data).main_part()
    presentation = Presentation(main)
    return presentation.flow.content(main.file_type(VARIANTS, MEDIA_TYPE), presentation.blocks())
