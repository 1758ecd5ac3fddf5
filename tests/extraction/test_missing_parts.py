"""A package that lost a part is never read as if it were whole."""

import zipfile
from pathlib import Path

import pytest

from extraction.refusals import FileRefused
from tests.conversations.attachments.samples import archive
from tests.extraction.reading import read, text_of

NEEDED = {
    "office/contract.docx": "/document.xml /document.xml.rels styles.xml numbering.xml footnotes.xml",
    "office/talk.pptx": "/slide2.xml /slide2.xml.rels chart1.xml notesSlide1.xml comment1.xml",
    "office/contract.odt": "styles.xml content.xml",
    "sheets/orders.xlsx": "styles.xml /drawing1.xml vmlDrawing1.vml comments1.xml sheet1.xml.rels",
    "sheets/orders.ods": "styles.xml",
}


def without(file, ending):
    with zipfile.ZipFile(Path(__file__).parent / file) as packed:
        return archive({name: packed.read(name) for name in packed.namelist() if not name.endswith(ending)})


@pytest.mark.parametrize(("file", "part"), [(file, part) for file in NEEDED for part in NEEDED[file].split()])
def test_a_file_without_a_part_that_bears_on_its_words_is_refused(file, part):
    with pytest.raises(FileRefused, match="damaged"):
        read(without(file, part))


@pytest.mark.parametrize("file", NEEDED)
def test_a_lost_picture_is_only_marked(file):
    assert "[A picture" in text_of(without(file, ".png"))
