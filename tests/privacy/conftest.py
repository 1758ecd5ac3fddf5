import shutil

import pytest
from django.conf import settings


@pytest.fixture(autouse=True)
def no_files_from_other_tests():
    shutil.rmtree(settings.HOME / "files", ignore_errors=True)
