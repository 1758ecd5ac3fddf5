"""Arranges words that have only a position into headings, paragraphs and tables, in reading order.

    pages = Pages()
    blocks = finish([passage for words in document for passage in pages.arrange(words)])

Words that touch become a phrase, and phrases side by side a line. A page is cut at its ruled tables and
between its columns. In each piece, lines whose phrases stand under each other are a table, and the rest
are paragraphs. Any unit of length will do, with y growing downwards.
"""

from extraction.arranging.finishing import finish
from extraction.arranging.pages import Pages
from extraction.arranging.shapes import Area, Passage, Word

__all__ = ["Area", "Pages", "Passage", "Word", "finish"]
