"""What this process counts. No label holds a user, an id or any text of theirs."""

from prometheus_client import Counter, Gauge, Histogram

FIRST_TOKEN = Histogram(
    "streams_first_token_seconds",
    "From the moment a stream was queued to its first delta.",
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120),
)
COMMIT = Histogram(
    "streams_commit_seconds",
    "How long a group commit took.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
TAKEOVERS = Counter("streams_takeovers", "Streams claimed after another worker's lease ran out.")
ENDINGS = Counter("streams_endings", "Streams that this process ended.", ["status"])
RUNNING = Gauge("streams_running", "Streams that this process's worker holds.")
VIEWERS = Gauge("streams_viewers", "Sockets and event streams open on this process.")
