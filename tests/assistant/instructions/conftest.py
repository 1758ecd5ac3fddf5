import pytest
from django.contrib.auth.models import Group

from assistant.actions.instructions import create_assistant


@pytest.fixture
def research(ada, bob):
    group = Group.objects.create(name="Research")
    group.user_set.add(ada, bob)
    return group


@pytest.fixture
def critic(ada, research):
    """Ada's, shared with Bob."""
    return create_assistant(ada, name="Critic", instructions="Find faults.", group="Research")
