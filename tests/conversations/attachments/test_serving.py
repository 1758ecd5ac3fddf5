import pytest

from accounts.models import User
from conversations.attachments.actions import visible_attachment
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import body_of, send, upload
from tests.harness.client import Client, error_of


def test_a_file_is_its_uploaders_until_it_is_sent_and_then_the_members(api, ada, bob, eve, client):
    api.share(conversation := api.conversation(), bob, "viewer")
    file, clients = upload(api), [api, Client(bob), Client(eve)]

    def statuses():
        return [each.request("GET", file["url"]).status_code for each in clients]

    assert statuses() == [200, 404, 404]
    send(ada, conversation, file)
    assert statuses() == [200, 200, 404]
    assert body_of(clients[1].request("GET", file["url"])) == b"Hello"
    assert client.get(file["url"]).status_code == 401

    User.objects.filter(pk=ada.pk).update(restricted=True)
    assert statuses() == [200, 404, 404]
    User.objects.filter(pk=ada.pk).update(restricted=False)
    ada.memberships.all().delete()
    assert statuses() == [404, 200, 404]


def test_having_a_file_of_ones_own_opens_no_other(api, bob):
    upload(api)

    refusal = api.request("GET", upload(Client(bob))["url"])

    assert (refusal.status_code, refusal.json()["error"]["message"]) == (404, "There is no such file.")


def test_finding_a_file_does_not_load_its_text(api, ada):
    assert "text" in visible_attachment(ada, upload(api)["id"]).file_text.get_deferred_fields()


@pytest.mark.parametrize(
    ("content", "name", "media_type", "disposition"),
    [
        (b"<html><script>go()</script>", 'a".html', "text/plain", 'attachment; filename="a\\".html"'),
        (b'<svg onload="go()"/>', "é.svg", "text/plain", "attachment; filename*=utf-8''%C3%A9.svg"),
        (samples.pdf("Hello"), "a.pdf", "application/pdf", 'attachment; filename="a.pdf"'),
        (samples.image("GIF") + b"<script>", "a.gif", "image/gif", 'inline; filename="a.gif"'),
    ],
    ids=["html", "svg", "pdf", "gif"],
)
def test_no_file_is_served_as_active_content(api, content, name, media_type, disposition):
    response = api.request("GET", upload(api, content, name)["url"])

    assert (response["Content-Type"], response["Content-Disposition"]) == (media_type, disposition)
    assert response["Content-Security-Policy"] == "sandbox; default-src 'none'"
    assert (response["X-Content-Type-Options"], response["Cache-Control"]) == ("nosniff", "no-store")
    assert body_of(response) == content


def test_a_file_that_the_storage_lost_is_not_found(api, tmp_path):
    file = upload(api)
    (tmp_path / "files" / "attachments" / file["id"]).unlink()

    assert error_of(api.request("GET", file["url"])) == (404, "not_found")
