"""The fixed bounds. docs/limits.md lists those that people meet."""

KIB, MIB = 2**10, 2**20

# One stream. Its ending comes on top, so that it always fits.
STREAM_FRAMES = 250_000
STREAM_BYTES = 64 * MIB
LONGEST_LIFETIME_SECONDS = 3600
ATTEMPTS = 3

# A batch holds BATCH_BYTES or a single frame, so no message to a client reaches 1 MiB.
FRAME_BYTES = 512 * KIB
BATCH_BYTES = 256 * KIB
DELTA_CHARACTERS = 32_000  # at most six bytes each, once escaped

# Uncommitted frames of one stream, past which its producer waits.
BACKLOG_BYTES = 256 * KIB

CLEANUP_SECONDS = 5
STUCK_CLEANUPS = 32

CACHE_BYTES = 32 * MIB
CACHE_FRAMES = 100_000
CACHE_SECONDS = 2

# Per process, for sockets and event streams together.
CONNECTIONS_PER_USER = 256
JOINS_PER_SOCKET = 256
SOCKET_MESSAGES_PER_SECOND = 100
SOCKET_MESSAGE_BURST = 600
SOCKET_MESSAGE_CHARACTERS = 4096
SOCKET_MESSAGE_DEPTH = 100
SOCKET_BACKLOG_BYTES = 1 * MIB
