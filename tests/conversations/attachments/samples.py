"""Files of every kind, made on the spot."""

import io
import zipfile

import docx
import openpyxl
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def saved(save, *arguments, **options):
    save(output := io.BytesIO(), *arguments, **options)
    return output.getvalue()


def image(kind, size=(40, 20), mode="RGB", colour="red", **options):
    return saved(Image.new(mode, size, colour).save, kind, **options)


def dictionary(**entries):
    named = {key: NameObject(each) if type(each) is str else each for key, each in entries.items()}
    return DictionaryObject({NameObject(f"/{key}"): each for key, each in named.items()})


def pdf_writer(*pages):
    writer = PdfWriter()
    font = dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        (content := DecodedStreamObject()).set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode("cp1252"))
        page.replace_contents(content)
    return writer


def pdf(*pages, **encryption):
    writer = pdf_writer(*pages)
    if encryption:
        writer.encrypt(**encryption)
    return saved(writer.write)


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document.save)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def excel(**sheets):
    return saved(workbook(**sheets).save)


def archive(entries):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in entries.items():
            packed.writestr(name, content)
    return output.getvalue()
