"""What reading one file may take."""

MIB = 2**20

TEXT_CHARACTERS = 2_000_000
BLOCKS = 100_000
SCANS = 500  # pages and pictures that OCR reads in one file
UNPACKED_BYTES = 200 * MIB
XML_ELEMENTS = 3_000_000  # of a document or a presentation
XML_DEPTH = 200
SLIDE_BOXES = 300  # that are put in reading order. More stay in the order in which they were drawn.
PIXELS = 120_000_000
DRAWN_PIXELS = 16_000_000  # of a PDF page for OCR. A page larger than A2 is drawn at less than 200 dpi.
IMAGE_PAGES = 2_000
MARKUP_DEPTH = 100  # of lists, quotations and tables in a web page, and of groups in RTF
MAIL_DEPTH = 5  # of messages that are attached to each other
MAIL_FILES = 100  # attached to one message. Further and deeper ones are only named.

# An image as a model gets it. Anthropic's are the lowest: 2000 px once there are many, and 5 MB as Base64.
PICTURE_EDGE = 2000
PICTURE_BYTES = 3 * MIB
PICTURE_PIECES = 10  # of a very tall or wide image, or of one with several pages

SHARED_COPY_BYTES = 50 * MIB  # past this, other members get the model's picture or text
NESTED_FILES = 8  # a file that lies deeper within a document is emptied in the copy

READ_SECONDS = 60
READ_MEMORY_BYTES = 1024 * MIB

OCR_PIXELS = 40_000_000  # a larger image is shrunk to this before OCR looks for its lines
OCR_MEMORY_BYTES = 2560 * MIB  # of address space. A page takes 1 GiB of that, and 350 MiB of memory.
