"""The rules themselves. test_admin_access.py checks that every page asks them."""

import uuid

import pytest
from django.contrib.auth.models import Permission
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse

from privacy.admin.access import actor_of, on_a_user, requires
from privacy.audit import Actor
from privacy.models import Channel


@pytest.fixture
def request_of(rf):
    def request_of(user):
        (request := rf.get("/admin/page/")).user = user
        return request

    return request_of


@pytest.fixture
def clerk(make_user):
    return make_user("clerk", is_staff=True)


def test_a_page_needs_both_a_place_on_the_staff_and_its_permission(request_of, ada, clerk, make_user):
    page = requires("privacy.hold_user")(lambda request: HttpResponse("Open"))
    Permission.objects.get(codename="hold_user").user_set.set([ada, clerk])

    assert page(request_of(clerk)).text == "Open"
    assert page(request_of(ada)).url.startswith("/admin/login/")
    with pytest.raises(PermissionDenied):
        page(request_of(make_user("other", is_staff=True)))


def test_only_a_superuser_acts_on_a_superuser(request_of, ada, clerk, root):
    page = on_a_user(lambda request, user, export: (actor_of(request), user, export))

    for actor, user in ((clerk, ada), (root, ada), (root, root)):
        assert page(request_of(actor), user.pk, export=1) == (Actor(Channel.ADMIN, actor), user, 1)
    with pytest.raises(PermissionDenied):
        page(request_of(clerk), root.pk, export=1)
    with pytest.raises(Http404):
        page(request_of(root), uuid.uuid4(), export=1)
