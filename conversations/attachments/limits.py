"""docs/using.md states these."""

MIB = 2**20

FILE_BYTES = 25 * MIB
FILES_PER_MESSAGE = 10
NAME_CHARACTERS = 255
UNSENT_FILES = 100  # for each user
UNSENT_DAYS = 7

TEXT_CHARACTERS = 2_000_000
UNPACKED_BYTES = 200 * MIB
PIXELS = 120_000_000

# An image as a model gets it. Anthropic's are the lowest: 2000 px once there are many, and 5 MB as Base64.
PICTURE_EDGE = 2000
PICTURE_BYTES = 3 * MIB

SHARED_COPY_BYTES = 2 * FILE_BYTES  # past this, other members get the model's picture

READ_SECONDS = 60
READ_MEMORY_BYTES = 1024 * MIB
READERS = 3  # at once in a process, and one of them for any one user
WAIT_SECONDS = 120  # for a turn at one
