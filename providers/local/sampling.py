"""Chooses the next token: cautiously, since small models wander, and against loops, since they repeat."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from providers.controls import Sampling
from providers.local.checkpoint import Floats

DEFAULTS = Sampling()
TEMPERATURE = 0.5
MIN_ODDS = 0.2  # a token less likely than this share of the likeliest is never chosen

# Names and code repeat short runs for good reason. Beyond those, each further token costs more.
FREE_REPEAT = 4
REPEAT_PENALTY = 0.8
REPEAT_GROWTH = 1.3
LONGEST_REPEAT = 32


def choose(
    logits: Floats, written: Sequence[int], random: np.random.Generator, sampling: Sampling = DEFAULTS
) -> int:
    scores = logits.copy()
    for token, length in repeat_lengths(written).items():
        if length >= FREE_REPEAT:
            scores[token] -= REPEAT_PENALTY * REPEAT_GROWTH ** (length - FREE_REPEAT)
    if sampling.presence_penalty or sampling.frequency_penalty:
        for token, count in Counter(written).items():
            scores[token] -= (sampling.presence_penalty or 0) + count * (sampling.frequency_penalty or 0)
    temperature = TEMPERATURE if sampling.temperature is None else sampling.temperature
    if temperature == 0:
        return int(scores.argmax())
    scores -= scores.max()
    candidates = np.flatnonzero(scores >= np.log(MIN_ODDS))
    candidates = candidates[np.argsort(-scores[candidates])][: sampling.top_k]
    weights = np.exp(scores[candidates].astype(np.float64) / temperature)
    if sampling.top_p is not None:
        kept = np.searchsorted(weights.cumsum(), sampling.top_p * weights.sum()) + 1
        candidates, weights = candidates[:kept], weights[:kept]
    return int(random.choice(candidates, p=weights / weights.sum()))


def repeat_lengths(written: Sequence[int]) -> dict[int, int]:
    """For each token that would go on repeating an earlier run, how long the repeat is so far."""
    lengths: dict[int, int] = {}
    for position, token in enumerate(written):
        length, limit = 0, min(position, LONGEST_REPEAT)
        while length < limit and written[position - 1 - length] == written[-1 - length]:
            length += 1
        if length > lengths.get(token, 0):
            lengths[token] = length
    return lengths
