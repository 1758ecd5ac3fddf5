from privacy.export.builder import build_export
from tests.privacy.working import run_jobs


def build_exports():
    run_jobs(build_export)
