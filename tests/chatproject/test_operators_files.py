"""The logo and the privacy notice."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from chatproject import environment

NOTICE = "Wir speichern Ihre Gespräche – für 30 Tage.\n\nFragen? Schreiben Sie an „Datenschutz“."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_however_it_was_saved(tmp_path, monkeypatch, encoding):
    (path := tmp_path / "notice.txt").write_text(NOTICE + "\n", encoding, newline="\r\n")
    monkeypatch.setenv("A_FILE", str(path))

    assert environment.file_text("A_FILE") == NOTICE


@pytest.mark.parametrize(
    ("name", "size", "complaint"),
    [
        ("logo.pdf", 1, "ends in .svg"),
        ("logo.PNG", 2**20 + 1, "over 1 MiB"),
        ("logo.png", None, "No such file"),
    ],
)
def test_a_wrong_logo_is_named_at_start_up(tmp_path, monkeypatch, name, size, complaint):
    if size:
        (tmp_path / name).write_bytes(bytes(size))
    monkeypatch.setenv("A_FILE", str(tmp_path / name))

    with pytest.raises(ImproperlyConfigured, match=f"A_FILE.*{complaint}"):
        environment.image("A_FILE")


def test_the_operators_logo_is_public_and_cannot_run_script(client, db, settings):
    assert client.get("/logo").status_code == 404
    settings.LOGO = ("image/svg+xml", b"<svg/>")

    response = client.get(client.get("/accounts/login/").context["logo_url"])

    assert (response.content, response["Content-Type"]) == (b"<svg/>", "image/svg+xml")
    assert response["Content-Security-Policy"].startswith("sandbox")
