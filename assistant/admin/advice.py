"""A failure's message is written for whoever asked. An administrator is told what to check instead."""

ADVICE = {
    "provider_auth": "Enter the provider's key again.",
    "provider_credit": "Top up the account at the provider.",
    "unknown_model": "Check the model's name, and the end of the URL, which is often /v1.",
    "provider_redirect": "Enter the address that it redirects to.",
    "provider_unreachable": "Check the URL, and any proxy or firewall on the way.",
    "context_too_long": "Enter the model's context tokens, so that a history is shortened before it is sent.",
    "prompt_cut": "Enter the context tokens that the server gives this model, or raise them there.",
    "no_vision": "Untick “Sees images” on the model.",
    "unsupported_input": "Untick “Calls tools” on the model.",
    "provider_error": "Check the protocol, and the model's temperature, reasoning effort and abilities.",
    "bad_response": "Check that the protocol is the one that this server speaks.",
    "stalled": "If the model is only slow, raise STEADYCHAT_STALL_SECONDS.",
}


def for_administrator(code: str, message: str) -> str:
    if code not in ADVICE:
        return message
    what_happened = message.partition(". ")[0].rstrip(".")
    return f"{what_happened}. {ADVICE[code]}" if what_happened else ADVICE[code]
