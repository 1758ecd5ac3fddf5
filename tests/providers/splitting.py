"""A network may cut a response anywhere."""

import itertools
import random


def splits(whole):
    """In one piece, in single units, in two at every place, and in some seeded random ways."""
    places, dice = range(1, len(whole)), random.Random(0)
    at_random = (sorted(dice.sample(places, dice.randint(0, len(places)))) for _ in range(20))
    for cuts in ([], places, *([place] for place in places), *at_random):
        yield [whole[start:end] for start, end in itertools.pairwise([0, *cuts, len(whole)])]


def joined(events):
    """Neighbouring deltas of one kind as one, since where they are cut means nothing."""
    result = []
    for kind, run in itertools.groupby(events, type):
        alike = list(run)
        result += [kind("".join(event.text for event in alike))] if hasattr(kind, "text") else alike
    return result
