"""An erasure that a page began, before and while a worker finishes it."""

import re

import pytest
from django.contrib import admin
from django.test import Client as Browser
from django.urls import reverse

from accounts.models import User
from conversations.links.actions import create_link
from conversations.models import Conversation, Message
from plumbing.jobs.leased import ATTEMPTS
from privacy.audit import COMMAND
from privacy.erasure import rows
from privacy.erasure.account import erase_users, remove_account
from privacy.erasure.receipt import steps_of
from privacy.models import Erasure, ErasureJob
from tests.harness.client import Client
from tests.harness.waiting import eventually
from tests.privacy.cases.officer import Officer
from tests.privacy.everything import conversation_of, exchange, fill_every_model, places_that_hold, say
from tests.privacy.permits import permit_to_read
from tests.privacy.working import finish_deleting, run_jobs


def begin(user):
    erase_users([user.pk], COMMAND, wait=False)


def test_no_route_shows_another_member_anything_of_theirs_while_the_rows_are_there(make_user, bob):
    leaver = make_user("quokkaname")
    shared = conversation_of(bob, leaver)
    sent = exchange(leaver, shared, "Quokka?", "Quokka.")
    exchange(bob, shared, "His", "For him")
    _, token = create_link(bob, shared)
    here, reply = f"/api/conversations/{shared}/", f"/api/messages/{sent.reply.pk}/"
    paths = [
        *(here + rest for rest in ("", "messages/", "branch/", "members/")),
        *(
            reply,
            "/api/conversations/",
            "/api/conversations/?q=quokka",
            "/api/search/?q=quokka",
            f"/shared/{token}/",
        ),
    ]
    client = Client(bob)

    def showing():
        return [
            path for path in paths if re.search(b"Quokka|quokkaname", client.request("GET", path).content)
        ]

    assert showing() == paths
    begin(leaver)

    assert (showing(), Message.objects.filter(author=leaver).count()) == ([], 2)
    assert client.request("GET", reply).json()["author"]["username"] == "Deleted account"
    assert client.request("GET", f"{reply}stream/").status_code == 404


def test_nor_does_any_page_of_the_admin(ada, root):
    fill_every_model(ada, "quokka")
    (staff := Browser()).force_login(root)
    lists = [
        reverse(f"admin:{each._meta.app_label}_{each._meta.model_name}_changelist")
        for each in admin.site._registry
    ]
    readings = [
        reverse("admin:conversations_conversation_read", args=[each.pk])
        for each in Conversation.objects.all()
    ]
    paths = [
        *lists,
        *readings,
        f"/admin/accounts/user/{ada.pk}/change/",
        f"/admin/accounts/user/{ada.pk}/holds/",
    ]

    for conversation in Conversation.objects.filter(temporary=False):
        permit_to_read(root, conversation=conversation.pk)

    def showing():
        return [path for path in paths if "quokka" in staff.get(path, follow=True).text]

    assert len(showing()) > 8
    begin(ada)

    assert showing() == []
    (officer := Officer(root)).search("quokkaquestion")
    assert not officer.case.findings.exists()
    assert Message.objects.filter(author=ada).exists()


def test_the_receipt_says_which_step_is_done_and_how_far_the_rows_are(ada):
    conversation = conversation_of(ada)
    for _ in range(4):
        say(ada, conversation_of(ada))
    last = Message.objects.create(conversation_id=conversation, author=ada, position=1)

    def progress():
        steps = steps_of(Erasure.objects.get())
        return [bool(step.done_at) for step in steps].count(True), [
            step.percent for step in steps if step.is_current
        ]

    begin(ada)
    assert progress() == (1, [0])
    last.delete()
    assert progress() == (1, [19])
    run_jobs(remove_account)
    assert progress() == (2, [None])
    finish_deleting()
    assert progress() == (4, [])


def test_a_job_that_keeps_failing_tells_staff_why_and_is_never_given_up(ada, root, monkeypatch):
    def remove(_):
        raise PermissionError(13, "Permission denied")

    begin(ada)
    (staff := Browser()).force_login(root)
    with monkeypatch.context() as patch:
        patch.setattr(rows, "remove", remove)
        ErasureJob.objects.update(attempts=ATTEMPTS - 1)
        for _ in ("the last attempt", "giving up"):
            run_jobs(remove_account)
            ErasureJob.objects.update(lease_expires_at=None)

    assert "(Permission denied)" in staff.get(f"/admin/privacy/erasure/{ada.pk}/change/").text
    finish_deleting()
    assert (User.objects.get(), bool(Erasure.objects.get().finished_at)) == (root, True)


@pytest.mark.parametrize("finisher", ["worker", "command"])
def test_a_real_worker_finishes_it_and_so_does_the_command_by_the_old_name(site, ada, finisher):
    exchange(ada, conversation_of(ada), "Quokka?", "Quokka.")
    begin(ada)

    if finisher == "worker":
        site.worker()
        eventually(Erasure.objects.exclude(finished_at=None).exists)
    else:
        assert site.run("erase_user", "ada", "--yes").returncode == 0

    assert (places_that_hold("quokka"), Erasure.objects.filter(finished_at=None).count()) == (set(), 0)
