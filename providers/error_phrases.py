"""How vendors word the errors that they have no common code for. All are matched in lower case."""

import re

NO_TOOLS = b"|".join(
    [
        rb"not support tools",  # Ollama
        rb"endpoints found that support tool",  # OpenRouter
        rb"--enable-auto-tool-choice",  # vLLM
        rb"tools param requires",  # llama.cpp
    ]
)
# None of these matches an objection to one image's format or size, from a model that can see.
NO_VISION = b"|".join(
    [
        rb"(not|n't) support (images?(?! (format|type|size|url)s?\b)|vision|multi-?modal)\b",  # LM Studio
        rb"image inputs? (is|are) not (supported|enabled)",  # llama.cpp, Mistral, xAI
        rb"image input modality is not enabled",  # Gemini
        rb"missing data required for image input",  # Ollama
        rb"not a multi-?modal model|at most 0 image",  # vLLM
        rb"endpoints found that support image",  # OpenRouter
        rb"image_url is only supported by certain models",  # OpenAI
        rb"messages?\[\d+\]\.content must be a string",  # Groq
        rb"unknown variant `?image_url",  # DeepSeek
        rb"support the image content block",  # Bedrock
    ]
)
BAD_TOOL_CALL = b"|".join(
    [
        rb"tool_use_failed",  # Groq
        rb"malformed_function_call",  # Gemini
        rb"error parsing tool call",  # Ollama
    ]
)
# Objections that our request can be reworded for, where the name of a parameter would not tell them apart.
IMPLIED = {
    "role": rb"role 'user' after role 'tool'",  # Mistral's templates
    "include": rb"encrypted content is not supported",
    "missing reasoning": (  # DeepSeek, Moonshot
        rb"missing `?reasoning_content|reasoning_content`? (is missing|in the thinking mode must be passed)"
    ),
    "reasoning": rb"property '[\w.]{0,40}reasoning(_details)?' is unsupported",  # Groq, Cerebras
}
TOO_LONG = b"|".join(
    [
        rb"context[ _](length|size|window|limit)",  # OpenAI, llama.cpp, vLLM and most others
        rb"prompt (is )?too long",  # Anthropic
        rb"maximum model length",  # vLLM
        rb"exceeds the maximum number of tokens",  # Gemini
        rb"maximum prompt length",  # xAI
        rb"input is too long|too many input tokens",  # Bedrock
        rb"exceeded model token limit",  # Moonshot
        rb"range of input length should be",  # Alibaba
        rb"prompt exceeds max length",  # Z.ai
        rb"`inputs` (tokens \+ `max_new_tokens` must be|must have less than)",  # TGI
        rb"reduce the length of the messages",  # Groq
        rb"prompt token count of \d+ exceeds",  # Copilot
    ]
)
# Where such an error names the limit. Most also name the prompt's size, which must not be taken for it.
_LIMITS = [
    rb'"n_ctx\\?": ?NUMBER',  # llama.cpp
    rb"(?:context|prompt|model) (?:length|size|window|limit) (?:is |of |\()(?:only )?NUMBER",
    rb"NUMBER maximum\b",  # Anthropic, Mistral
    rb"context limit: \d+ \+ \d+ (?:>|\\u003e) NUMBER",  # Anthropic, with the room for the answer
    rb"tokens allowed \(?NUMBER",  # Gemini
    rb"(?:token limit|max input tokens): NUMBER",  # Moonshot, Bedrock
    rb"input length should be \[1, ?NUMBER",  # Alibaba
    rb"(?:`max_new_tokens` must be (?:<|\\u003c)=|`inputs` must have less than) NUMBER",  # TGI
    rb"limit of NUMBER",  # OpenAI, Copilot
    rb"\(tpm\): limit NUMBER",  # OpenAI and Groq: no request can be larger than a minute's allowance
]
_NUMBER = rb"\b([1-9]\d{0,2}(?:,\d{3}){1,2}|[1-9]\d{2,7})\b"
LIMITS = [re.compile(limit.replace(b"NUMBER", _NUMBER)) for limit in _LIMITS]


def context_tokens(explanation: bytes) -> int | None:
    """The limit that a "too long" error names, if it names one."""
    for limit in LIMITS:
        if found := limit.search(explanation):
            return int(found[1].replace(b",", b""))
    return None
