import pytest
from django.contrib.auth.models import Group

from accounts.models import User
from assistant.catalog.assistants import own_assistant, visible_assistant, visible_assistants
from plumbing.errors import Forbidden, NotFound


@pytest.fixture
def shared(ada, bob):
    (group := Group.objects.create(name="Choir")).user_set.set([ada, bob])
    return ada.saved_assistants.create(name="Tutor", group=group)


def seen_by(*users):
    return [set(visible_assistants(user.pk)) for user in users]


def test_an_assistant_is_seen_by_its_owner_and_its_group(shared, ada, bob, eve):
    private = ada.saved_assistants.create(name="Diary")
    eve.groups.create(name="Chess").user_set.add(ada)

    assert seen_by(ada, bob, eve) == [{shared, private}, {shared}, set()]
    assert [visible_assistant(ada.pk, each.pk) for each in (shared, private)] == [shared, private]
    with pytest.raises(NotFound, match=r"^There is no such assistant\.$"):
        visible_assistant(bob.pk, private.pk)


@pytest.mark.parametrize("flag", [{"is_active": False}, {"restricted": True}])
def test_a_deactivated_or_restricted_owner_shares_nothing(shared, ada, bob, flag):
    User.objects.filter(pk=ada.pk).update(**flag)

    assert seen_by(ada, bob) == [{shared}, set()]


def test_an_owner_who_left_the_group_shares_nothing_with_it(shared, ada, bob):
    ada.groups.set([bob.groups.create(name="Another")])

    assert seen_by(ada, bob) == [{shared}, set()]


def test_only_its_owner_changes_it(shared, ada, bob):
    assert own_assistant(ada.pk, shared.pk) == shared
    with pytest.raises(Forbidden, match=r"^Only the assistant's owner can change it\.$"):
        own_assistant(bob.pk, shared.pk)


def test_its_owner_comes_with_it(shared, ada, bob, django_assert_max_num_queries):
    with django_assert_max_num_queries(1):
        assert visible_assistant(bob.pk, shared.pk).owner == ada
