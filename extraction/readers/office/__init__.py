"""What the readers of Word, PowerPoint and OpenDocument files share.

They walk the XML themselves. Each library that converts whole documents changes some value silently: a power
or a clause number that a style gives, or a sign in a symbol font.
"""
