import logging
import random
import re
import threading
import uuid
from dataclasses import replace

import pytest
from django.db import connection, transaction

from accounts.models import User
from assistant.models import Preferences
from assistant.tools.base import OUTPUT_CHARACTERS
from conversations import actions, tree
from conversations.models import MESSAGE_BYTES, Conversation
from conversations.sources.references import Source
from conversations.sources.resolving import resolve
from tests.harness.client import Client
from tests.harness.waiting import PATIENCE, eventually
from toolkit.recall import answering, scope
from toolkit.recall.chain import LOGGED_ROUNDS
from toolkit.recall.coverage import Coverage
from toolkit.recall.request import Request
from toolkit.recall.tool import REFUSED, REPEATED


@pytest.fixture
def client(engine, ada, settings):
    settings.TOOLS = ["recall", "task"]
    return Client(ada)


@pytest.fixture
def lines(caplog):
    """The log's lines of one kind."""
    caplog.set_level(logging.INFO)
    return lambda event: [
        record.msg
        for record in caplog.records
        if isinstance(record.msg, dict) and record.msg["event"] == event
    ]


def earlier(user, *texts, title="Holiday", **fields):
    member, _ = actions.create_conversation(user, title, **fields)
    messages = []
    for number, text in enumerate(texts):
        role, parent = ("user", "assistant")[number % 2], messages[-1].pk if messages else None
        messages.append(tree.append(member, role, parent, parts=[{"type": "text", "text": text}]))
    return messages


def recall(provider, call, *requests):
    """Returns the model's next call."""
    call.call_tools(*[("recall", request) for request in requests])
    return provider.next_call()


def find(user, **request):
    """The page, with its text as the user reads it."""
    [reply] = earlier(user, "Now")
    page = answering.find(scope.readable(reply), Request(**request))
    scope.admit(reply, page.sources)
    [part] = resolve({reply.pk: [{"output": page.text}]}, user.pk).parts[reply.pk]
    return replace(page, text=part["output"])


def try_sharing(client, reply, guest):
    path = f"/api/conversations/{reply['conversation']}/members/"
    return client.request("POST", path, {"username": guest.username, "role": "viewer"})


def test_a_model_finds_a_message_reads_on_and_cites_it(client, provider, ada, bob):
    question, _ = earlier(ada, "Where is the café?", "By the harbour.")
    reply = client.send()

    call = recall(provider, provider.next_call(), {"query": "CAFE"})
    call = recall(provider, call, {"message": re.search('id="(.+?)"', call.results[0])[1]})
    call.answer("By the harbour.")

    assert ["harbour" in result for result in call.results] == [False, True]
    sources = {(part["title"], part["url"]) for part in client.ended(reply)["parts"] if "url" in part}
    assert sources == {("Holiday", f"/c/{question.conversation_id}/?message={question.pk}")}
    assert try_sharing(client, reply, bob).status_code == 409


def test_only_other_private_conversations_are_read_and_empty_results_leave_sharing_open(
    client, provider, ada, bob
):
    [once_shared], [bobs] = earlier(ada, "secret"), earlier(bob, "secret")
    [temporary] = earlier(ada, "secret", temporary=True)
    client.share(once_shared.conversation_id, bob, "viewer")
    actions.remove_member(ada, once_shared.conversation_id, bob.pk)
    reply = client.send("secret")
    hidden = [once_shared, bobs, temporary]
    lookups = [{"message": str(message.pk)} for message in hidden]
    lookups += [{"conversation": str(each.conversation_id)} for each in hidden]
    lookups += [{"conversation": reply["conversation"]}]

    call = recall(provider, provider.next_call(), {"query": "secret"}, *lookups)

    assert call.results[0].startswith("Nothing was found")
    assert call.results[1:] == [answering.NOT_FOUND] * len(lookups)
    assert try_sharing(client, reply, bob).status_code < 300


@pytest.mark.parametrize("why", ["shared", "once shared", "temporary", "off"])
def test_it_is_not_offered(client, provider, ada, bob, why):
    conversation = client.conversation(temporary=why == "temporary")
    if "shared" in why:
        client.share(conversation, bob, "viewer")
    if why == "once shared":
        actions.remove_member(ada, conversation, bob.pk)
    Preferences.objects.create(user=ada, recall=why != "off")

    client.send(conversation=conversation)

    assert provider.next_call().tools == ["task"]


def test_a_restricted_user_has_no_recall(ada):
    [old], [new] = earlier(ada, "secret"), earlier(ada, "Now")
    assert scope.is_allowed(new)
    assert list(scope.readable(new)) == [old.conversation]
    User.objects.update(restricted=True)
    assert not scope.is_allowed(new)
    assert not scope.readable(new)


@pytest.mark.parametrize("from_sub_agent", [False, True])
@pytest.mark.parametrize("first", ["recall", "share", "switch"])
def test_the_later_of_recalling_and_sharing_is_refused(client, provider, ada, bob, first, from_sub_agent):
    earlier(ada, "A secret plan")
    reply = client.send()
    if from_sub_agent:
        provider.next_call().call_tools(("task", {"title": "Look", "prompt": "Look it up"}))
    call = provider.next_call()
    if first == "share":
        client.share(reply["conversation"], bob, "viewer")
    Preferences.objects.create(user=ada, recall=first != "switch")

    found, nothing = recall(provider, call, {"query": "plan"}, {"query": "absent"}).results

    if first == "recall":
        assert "secret" in found
        assert try_sharing(client, reply, bob).status_code == 409
    else:
        assert found == nothing == REFUSED
        assert try_sharing(client, reply, bob).status_code < 300


@pytest.mark.postgres
@pytest.mark.parametrize("recall_is_first", [False, True])
def test_recalling_and_sharing_wait_for_each_other(transactional_db, ada, bob, recall_is_first):
    [reply] = earlier(ada, "Now")

    def share():
        return try_sharing(client, {"conversation": reply.conversation_id}, bob).status_code < 300

    def blocked():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

    client, outcomes = Client(ada), []
    steps = [share, lambda: scope.admit(reply, [Source("message", uuid.uuid4())])]
    first, second = steps[::-1] if recall_is_first else steps
    rival = threading.Thread(target=lambda: (outcomes.append(second()), connection.close()))
    with transaction.atomic():
        outcomes.append(first())
        rival.start()
        eventually(blocked)
    rival.join(PATIENCE)

    assert outcomes == [True, False]
    flags = Conversation.objects.values_list("holds_recall", "ever_shared").get()
    assert flags == (recall_is_first, not recall_is_first)


def test_pages_give_each_character_once_also_of_the_longest_message(ada):
    texts = ["Short", ("0123456789abcdefg" * MESSAGE_BYTES)[:MESSAGE_BYTES], "", *map(str, range(90))]
    messages = earlier(ada, *texts)
    request, read = {"conversation": str(messages[0].conversation_id)}, ""

    while request:
        page = find(ada, **request)
        assert len(page.text) + len(REPEATED) < OUTPUT_CHARACTERS
        read += "".join(re.findall(r"<message .*>\n(.*)\n</message>", page.text))
        more = re.search(r"message=(\S+) with offset=(\d+)\.$", page.text)
        request = more and {"message": more[1], "offset": int(more[2])}

    assert read == "".join(texts)


def test_a_search_comes_in_pages_and_its_excerpts_say_where_they_are(ada):
    messages = earlier(ada, *["hay " * 1000 + "needle " + "hay " * 1000] * (answering.HITS + 2))
    earlier(ada, "needle")
    within = {"query": "needle", "conversation": str(messages[0].conversation_id)}

    first, second = find(ada, **within), find(ada, **within, offset=answering.HITS)

    assert f"offset={answering.HITS}" in first.text
    assert "offset=" not in second.text
    assert {passage.message for passage in first.passages + second.passages} == set(messages)
    start = re.search(r'characters="(\d+) to', first.text)[1]
    assert "needle" in find(ada, message=str(messages[0].pk), offset=int(start)).passages[0].text[:40]


def test_a_lookup_keeps_to_its_scope_and_bad_requests_say_what_is_wrong(ada):
    [one], [other] = earlier(ada, "One"), earlier(ada, "Other")

    assert find(ada, message=str(one.pk), conversation=str(other.conversation_id)).text == answering.NOT_FOUND
    assert "not an id" in find(ada, message="\0").text
    assert "Give words" in find(ada, query=" ... ").text


def test_a_model_that_repeats_itself_is_told_and_then_made_to_answer(client, provider, ada):
    earlier(ada, "A plan")
    reply, same = client.send(), {"query": "plan"}

    call = recall(provider, provider.next_call(), same)
    call = recall(provider, call, same, same, same)
    assert call.tools
    assert [result.startswith(REPEATED) for result in call.results] == [False] + [True] * 3
    call = recall(provider, call, {"query": "a plan"})
    assert not call.tools
    call.answer("A plan.")

    assert client.ended(reply)["metadata"]["limit"] == "repetition"


def test_progress_and_new_words_are_not_held_against_a_model(client, provider, ada):
    earlier(ada, "A plan", "A map")
    client.send()
    call = provider.next_call()

    for query in ["plan", "plan", "map", "map", "absent", "missing", "gone"]:
        call = recall(provider, call, {"query": query})

    assert call.tools
    assert sum(result.startswith(REPEATED) for result in call.results) == 2


def test_the_log_has_counts_and_neither_content_nor_fingerprints(client, provider, ada, lines, caplog):
    [message] = earlier(ada, text := "Zanzibar " + "x" * 1000, title="Quokka")
    lookup = {"message": str(message.pk)}
    reply, call = client.send(), provider.next_call()
    scoped = lookup | {"conversation": str(message.conversation_id)}

    for request in [{"query": "zanzibar"}, {"query": "wombat"}, lookup, lookup | {"query": "numbat"}, scoped]:
        call = recall(provider, call, request)
    call.answer("Done.")
    client.ended(reply)

    keys = ("kind", "same_arguments", "same_result", "same_both", "progress")
    assert [tuple(line[key] for key in keys) for line in lines("recall_round")] == [
        ("search", False, False, False, answering.EXCERPT_CHARACTERS),
        ("search", False, False, False, 0),
        ("lookup", False, False, False, len(text) - answering.EXCERPT_CHARACTERS),
        ("lookup", True, True, True, 0),
        ("lookup", False, True, False, 0),
    ]
    [chain] = lines("recall_chain")
    size = answering.EXCERPT_CHARACTERS + 3 * len(text)
    totals = {
        "ending": "completed",
        "rounds": 5,
        "lookups": 3,
        "repeats": 2,
        "empty_results": 1,
        "bytes": size,
    }
    assert totals.items() <= chain.items()
    logged = re.sub("'request': '[0-9a-f]{32}'", "", caplog.text)  # a request's id is random
    assert not re.search(r"zanzibar|quokka|wombat|numbat|[0-9a-f]{16}|\\x", logged, re.IGNORECASE)


def test_rounds_past_the_limit_are_counted_but_not_logged(client, provider, lines):
    reply, call = client.send(), provider.next_call()
    for step in range(3):
        call = recall(provider, call, *[{"query": f"word {step} {number}"} for number in range(22)])
    call.answer("Nothing.")
    client.ended(reply)

    assert (len(lines("recall_round")), lines("recall_chain")[0]["rounds"]) == (LOGGED_ROUNDS, 66)


def test_a_chain_logs_how_it_ended_unless_it_had_no_round(client, provider, lines):
    reply = client.send()
    provider.next_call().answer("No need.")
    client.ended(reply)
    reply = client.send()
    recall(provider, provider.next_call(), {"query": "plan"}).refuse(400)
    client.ended(reply)
    reply = client.send()
    recall(provider, provider.next_call(), {"query": "plan"})
    client.stop(reply)

    eventually(lambda: len(lines("recall_chain")) > 1)
    assert [line["ending"] for line in lines("recall_chain")] == ["failed", "aborted"]


def test_progress_is_the_characters_not_returned_before():
    chance = random.Random(8)
    for _ in range(100):
        coverage, seen, messages = Coverage(), set(), [uuid.uuid4(), uuid.uuid4()]
        for _ in range(20):
            message, offset, length = chance.choice(messages), chance.randrange(80), chance.randrange(15)
            new = {(message, at) for at in range(offset, offset + length)} - seen
            assert coverage.add(message, offset, length) == len(new)
            seen |= new


def test_a_message_that_was_canceled_in_the_queue_is_not_recalled(client, provider):
    first = client.send("Zebras are striped.")
    call = provider.next_call()
    client.stop(client.send("Zebra password hunter2", first["conversation"]))
    call.answer("Yes.")
    client.ended(first)

    client.send()
    provider.next_call().call_tools(
        ("recall", {"query": "zebra"}), ("recall", {"conversation": first["conversation"]})
    )

    results = provider.next_call().results
    assert [("striped" in result, "hunter2" in result) for result in results] == [(True, False)] * 2
