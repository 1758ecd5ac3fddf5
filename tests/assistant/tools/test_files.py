"""A result's files become parts of the reply, and its sources say where they stand."""

import asyncio
import io
import threading

import pytest
from django.core.files.storage import default_storage
from django.db import transaction
from PIL import Image

from assistant.models import ToolRun
from assistant.tools import frames, registry, stored_results
from assistant.tools.base import ToolContext
from assistant.tools.function import tool
from assistant.tools.results import File, LocatedCitation, Result
from conversations import tree
from conversations.attachments import limits, reply_files
from conversations.models import Attachment, Message
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from providers.events import Citation
from tests.conversations.attachments.uploading import body_of
from tests.harness.client import Client
from tests.harness.waiting import eventually
from tests.privacy.everything import export_of, places_that_hold, unpacked
from tests.toolkit.test_tasks import task

REPORT = ("act", {"how": "report"})
PLACE = {"steadychat": {"page": 3, "span": [10, 25]}}


@pytest.fixture
def giving(client, provider, monkeypatch):
    """Starts a reply that calls a tool, which is the function given."""

    def giving(function):
        monkeypatch.setitem(registry.built_in, function.__name__, tool(needs_approval=False)(function))
        reply = client.send()
        provider.next_call().call_tools((function.__name__, {}))
        return reply

    return giving


def parts_of(message, kind="file"):
    return [part for part in message["parts"] if part["type"] == kind]


def download(client, part):
    response = client.request("GET", part["url"])
    assert response.status_code == 200
    return body_of(response)


def finish(client, provider, reply):
    (call := provider.next_call()).answer("Done.")
    return client.ended(reply), call.results


def test_members_download_a_file_and_it_goes_with_the_conversation(client, provider, bob):
    reply = client.send()
    provider.next_call().call_tools(REPORT)
    message, results = finish(client, provider, reply)
    [file], [source] = parts_of(message), parts_of(message, "source-document")
    assert (results, source["providerMetadata"]) == (["Made."], PLACE)
    assert (file["mediaType"], file["providerMetadata"]) == (
        "text/plain",
        {"steadychat": {"filename": "sums.txt"}},
    )
    assert Client(bob).request("GET", file["url"]).status_code == 404

    client.share(reply["conversation"], bob, "viewer")
    assert download(Client(bob), file) == b"1 + 1 = 2"

    name = Attachment.objects.get().file.name
    client.succeed("DELETE", f"/api/conversations/{reply['conversation']}/")
    assert not default_storage.exists(name)


def test_a_file_is_exported_and_erased_with_whoever_asked(giving, client, provider, ada):
    def make():
        return Result("Made.", files=(File("sums.txt", b"pangolin sums"),))

    finish(client, provider, giving(make))

    archive = export_of(ada)
    [path] = [name for name in archive.namelist() if name.endswith("sums.txt")]
    assert archive.read(path) == b"pangolin sums"
    assert f'href="../{path}"' in unpacked(archive)

    erase_user(ada.pk, COMMAND)
    assert not places_that_hold("pangolin sums")


def test_a_type_is_told_from_the_content_and_what_is_unreadable_is_kept(giving, client, provider, bob):
    Image.new("RGB", (4, 4)).save(chart := io.BytesIO(), "PNG")

    def draw():
        return Result("Drawn.", files=(File("../chart", chart.getvalue()), File("a\0.png", b"\0\1\2\xff")))

    message, _ = finish(client, provider, reply := giving(draw))
    client.share(reply["conversation"], bob, "viewer")

    image, other = parts_of(message)
    assert (image["mediaType"], other["mediaType"]) == ("image/png", "application/octet-stream")
    assert image["providerMetadata"]["steadychat"]["filename"] == "chart"
    assert download(Client(bob), image).startswith(b"\x89PNG")
    assert download(client, other) == b"\0\1\2\xff"
    assert Client(bob).request("GET", other["url"]).status_code == 403  # nothing can search it for photos


def test_the_model_is_told_of_files_that_pass_a_limit(giving, client, provider, settings, monkeypatch):
    settings.STORAGE_MIB_PER_USER = 1
    monkeypatch.setattr(limits, "FILES_PER_CALL", 3)
    sizes = {"fits": 600_000, "full": 600_000, "huge": limits.FILE_BYTES + 1, "extra": 1}

    def make():
        return Result("Made.", files=tuple(File(name, bytes(size)) for name, size in sizes.items()))

    message, [result] = finish(client, provider, giving(make))

    made, full, huge, extra = result.split("\n\n")
    assert (made, len(parts_of(message)), Attachment.objects.get().name) == ("Made.", 1, "fits")
    assert '"full" was not kept. Your messages and files can take 1.0 MB' in full
    assert '"huge" was not kept. This file is too large' in huge
    assert "first 3 of 4" in extra


def test_a_file_that_an_interrupted_attempt_left_goes_when_the_reply_ends(giving, client, provider):
    left_over = []

    def make(context: ToolContext):
        reply_files.add_file(Message.objects.get(pk=context.reply_id), "sums.txt", b"left over")
        left_over.append(Attachment.objects.get().file.name)
        return Result("Made.", files=(File("sums.txt", b"whole"),))

    message, _ = finish(client, provider, giving(make))

    assert (len(parts_of(message)), Attachment.objects.count()) == (1, 1)
    eventually(lambda: not default_storage.exists(left_over[0]))
    assert download(client, parts_of(message)[0]) == b"whole"


def test_a_file_that_comes_after_a_stop_is_not_kept(giving, client):
    stopped = threading.Event()

    def make():
        stopped.wait(30)
        return Result("Made.", files=(File("late.txt", b"late"),))

    reply = giving(make)
    eventually(ToolRun.objects.exists)
    client.stop(reply)
    client.ended(reply)
    stopped.set()

    eventually(lambda: ToolRun.objects.get().result)
    assert "The reply had ended" in ToolRun.objects.get().result["text"]
    assert not Attachment.objects.exists()


def test_a_retry_has_the_files_and_places_even_when_the_failed_reply_is_gone(client, provider):
    failed = client.send()
    provider.next_call().call_tools(REPORT)
    provider.next_call().refuse(401)
    client.ended(failed)

    again = client.succeed("POST", f"/api/messages/{failed['id']}/regenerate/", {})["reply"]
    message, _ = finish(client, provider, again)
    old = Message.objects.get(pk=failed["id"])
    with transaction.atomic():
        tree.remove(old.conversation, [old.pk])

    [file], [source] = parts_of(message), parts_of(message, "source-document")
    assert (download(client, file), source["providerMetadata"]) == (b"1 + 1 = 2", PLACE)
    assert Attachment.objects.count() == 1


def test_the_time_to_store_a_file_does_not_count_against_the_tool(client, provider, monkeypatch):
    store_files = stored_results.store_files

    async def slowly(reply, result):
        await asyncio.sleep(0.3)
        return await store_files(reply, result)

    async def quick():
        return Result("Made.", files=(File("a.txt", b"Hello"),))

    monkeypatch.setattr(stored_results, "store_files", slowly)
    monkeypatch.setitem(registry.built_in, "quick", tool(needs_approval=False, seconds=0.2)(quick))
    reply = client.send()
    provider.next_call().call_tools(("quick", {}))

    message, results = finish(client, provider, reply)

    assert (results, len(parts_of(message))) == (["Made."], 1)
    markdown = client.request("GET", f"/api/conversations/{reply['conversation']}/download/?format=markdown")
    assert b"a.txt" in body_of(markdown)


def test_a_sub_agents_sources_keep_their_places_and_its_files_are_named(client, provider):
    reply = client.send()
    provider.next_call().call_tools(task("Look"))
    provider.next_call().call_tools(REPORT)
    provider.next_call().answer("Found.")

    message, (found,) = finish(client, provider, reply)

    assert [source["providerMetadata"] for source in parts_of(message, "source-document")] == [PLACE]
    assert "download from the sub-agent's reply" in found


def test_a_takeover_among_a_results_frames_adds_only_the_files_that_are_missing():
    first, second = ({"type": "file", "mediaType": "text/plain", "url": url} for url in ("/1/", "/2/"))
    result = stored_results.StoredResult("Made.", file_parts=(first, second))

    file, output = frames.result_frames("call", result, [first])

    assert (file, output["type"]) == (second, "tool-output-available")


def test_a_result_that_an_earlier_release_stored_gives_the_same_frames():
    stored = {"text": "Found.", "failed": False, "sources": [{"title": "A page", "url": None}]}
    result = Result("Found.", sources=(Citation("A page"),))

    assert frames.result_frames("call", stored_results.from_json(stored), []) == frames.result_frames(
        "call", result, []
    )


@pytest.mark.parametrize("place", [{"page": 0}, {"page": "3"}, {"span": (5, 2)}, {"span": (0, 1.5)}])
def test_a_place_that_cannot_be_is_refused(place):
    with pytest.raises(ValueError, match="whole number"):
        LocatedCitation("Manual", **place)
