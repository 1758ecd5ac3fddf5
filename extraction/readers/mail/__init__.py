"""An e-mail, or a web page that was saved in the same form (MHTML)."""

from extraction.content import Content, File
from extraction.readers.mail import message


def read(file: File) -> Content:
    return message.read(file, depth=0)
