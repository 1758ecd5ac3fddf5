import random
from uuid import uuid4

from conversations.sources import records
from conversations.sources.references import Reference, Source, cut, filled_in, length
from conversations.sources.resolving import resolve
from tests.privacy.everything import conversation_of, say


def test_a_reference_counts_only_if_its_source_is_on_record(ada):
    source, reply = say(ada, conversation_of(ada), "A secret"), say(ada, conversation_of(ada))
    parts = [{"output": str(Reference("message", source.pk, (2, 8)))}]
    assert resolve({reply.pk: parts}, ada.pk).parts == {reply.pk: parts}

    records.record(reply, [Source("message", source.pk)])

    assert resolve({reply.pk: parts}, ada.pk).parts == {reply.pk: [{"output": "secret"}]}


def test_text_without_references_costs_no_query(ada, django_assert_max_num_queries):
    with django_assert_max_num_queries(0):
        resolve({uuid4(): [{"output": "[[source:none]]"}, {"output": {"a": 1}}, {"text": "Hi"}]}, ada.pk)


def test_cutting_references_is_cutting_their_text():
    chance, home = random.Random(20), "abcdefghij" * 30

    def filled(text):
        return filled_in({"output": text}, lambda reference: reference.part_of(home))["output"]

    for _ in range(200):
        spans = [tuple(sorted(chance.sample(range(len(home)), 2))) for _ in range(chance.randrange(4))]
        text = "".join("-" * chance.randrange(9) + str(Reference("message", uuid4(), span)) for span in spans)
        most = chance.randrange(400)
        assert length(text + "end") == len(filled(text + "end"))
        assert filled(cut(text + "end", most)) == filled(text + "end")[:most]
