"""Runs in a child process."""

import json
import os
import resource


def report():
    found = {
        "variables": list(os.environ),
        "niceness": os.nice(0),
        "core_bytes": resource.getrlimit(resource.RLIMIT_CORE)[1],
    }
    print(json.dumps(found))
