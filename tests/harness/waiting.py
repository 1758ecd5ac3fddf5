import time

PATIENCE = 30  # seconds; generous, since a deadline is measured in benchmarks/ and never here


def eventually(condition, seconds=PATIENCE):
    """Returns the condition's first true value. A costly one is asked less often."""
    deadline = (asked := time.monotonic()) + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(min(0.02 + 3 * (time.monotonic() - asked), 0.2))
        asked = time.monotonic()
    return value
