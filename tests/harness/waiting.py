import time

PATIENCE = 30  # seconds; generous, since a deadline is measured in benchmarks/ and never here


def eventually(condition, seconds=PATIENCE):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.02)
    return value
