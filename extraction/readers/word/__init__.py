"""A Word document as it reads with its changes accepted."""

from extraction.content import Content, File
from extraction.readers.office.package import Package
from extraction.readers.word.document import Document

USUAL = "application/vnd.openxmlformats-officedocument.wordprocessingml"
WITH_MACROS = "application/vnd.ms-word"
MEDIA_TYPE = f"{USUAL}.document"
VARIANTS = {
    f"{USUAL}.template.main+xml": f"{USUAL}.template",
    f"{WITH_MACROS}.document.macroEnabled.main+xml": f"{WITH_MACROS}.document.macroEnabled.12",
    f"{WITH_MACROS}.template.macroEnabledTemplate.main+xml": f"{WITH_MACROS}.template.macroEnabled.12",
}


def read(file: File) -> Content:
    main = Package(file.data).main_part()
    document = Document(main)
    return document.flow.content(
        main.file_type(VARIANTS, MEDIA_TYPE), document.flow.placed(document.blocks())
    )
