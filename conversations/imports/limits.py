MIB, GIB = 2**20, 2**30

UPLOAD_BYTES = 4 * GIB
UNPACKED_BYTES = 16 * GIB  # of the JSON files and inner archives; the quota bounds the attached files
ARCHIVE_DEPTH = 2  # a ZIP in a ZIP
DIRECTORY_BYTES = 16 * MIB  # a ZIP's list of files, which is held in memory
LISTED_FILES = 250_000  # in all the archives that attached files are taken from
INNER_ARCHIVES = 100  # that attached files are taken from, since each stays open

CONVERSATION_BYTES = 16 * MIB
CONVERSATION_CONTAINERS = 250_000  # objects and lists, each of which takes far more memory than bytes
CONVERSATION_VALUES = 500_000  # of any kind
CONVERSATION_PARTS = 100_000  # texts, thoughts and sources; a message without any counts as one
NESTING = 100
MESSAGE_CHARACTERS = 2_000_000
FILES_PER_MESSAGE = 100

STRANGERS = 1000  # a file that begins with so many unknown objects is about something else
COPIES = 20  # of one conversation, each made because the earlier ones are shared
NAMES_KEPT = 100  # of conversations or files, for each cause; the rest are only counted
IMPORTS_PER_DAY = 20
KEPT_DAYS = 7
