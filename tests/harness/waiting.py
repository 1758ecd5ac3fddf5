import time

PATIENCE = 30  # seconds; generous, since a deadline is measured in benchmarks/ and never here


def eventually(condition, seconds=PATIENCE):
    """Returns the condition's first true value. One that is costly, or slow to come, is asked less often."""
    began = asked = time.monotonic()
    while not (value := condition()):
        cost, waited = time.monotonic() - asked, time.monotonic() - began
        assert waited < seconds, f"still not true after {seconds} s"
        time.sleep(min(0.02 + 3 * cost + waited / 10, 0.2))
        asked = time.monotonic()
    return value
