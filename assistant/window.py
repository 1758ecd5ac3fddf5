"""How much of a prompt a model can read."""

from assistant.catalog import Offer


def prompt_tokens(offer: Offer) -> int | None:
    """What the context leaves once the answer has its room. None if nobody has said how large it is."""
    if not offer.context_tokens:
        return None
    answer = offer.provider.options.max_output_tokens or offer.context_tokens // 4
    return offer.context_tokens - min(answer, offer.context_tokens // 2)
