import pytest

from tests.privacy.cases.officer import Officer


@pytest.fixture
def officer(transactional_db, root):
    return Officer(root)
