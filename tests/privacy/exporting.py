from privacy.export.builder import build_export


def build_exports():
    """Does in this process what a worker and its children would."""
    while export := build_export.claim_next():
        build_export.attempt(export.claim)
        build_export.release(export)
