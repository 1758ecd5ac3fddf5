"""docs/limits.md states these."""

MIB = 2**20

FILE_BYTES = 25 * MIB
FILES_PER_MESSAGE = 10
FILES_PER_CALL = 10  # to a tool
NAME_CHARACTERS = 255
UNSENT_FILES = 100  # for each user
UNSENT_DAYS = 7

READERS = 3  # at once in a process, and one of them for any one user
WAIT_SECONDS = 120  # for a turn at one
