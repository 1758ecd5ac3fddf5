import pytest

from tests.api.world import PEOPLE, answer_every_call


@pytest.fixture
def people(transactional_db, make_user, provider):
    """With a model that answers whatever they ask."""
    stop = answer_every_call(provider)
    yield {name: make_user(name) for name in PEOPLE}
    stop()
