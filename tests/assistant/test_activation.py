from accounts.models import User
from assistant.actions.activation import deactivate, reactivate
from streams.bus import bus


def test_only_the_flag_is_stored_and_not_the_rest_of_a_stale_row(ada):
    User.objects.update(first_name="Augusta")

    deactivate(ada)
    assert User.objects.values_list("is_active", "first_name").get() == (False, "Augusta")

    reactivate(ada)
    assert User.objects.values_list("is_active", "first_name").get() == (True, "Augusta")


def test_only_those_who_may_have_used_their_assistants_are_told(ada, bob, eve, monkeypatch):
    ada.groups.create(name="Research").user_set.add(bob)
    monkeypatch.setattr(bus, "publish_on_commit", (notices := []).append)

    deactivate(ada)

    assert {user for notice in notices for user in notice.users} == {str(bob.pk)}
