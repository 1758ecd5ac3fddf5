"""A user's message, with its attachments, as a model is told it."""

import json
from collections.abc import Sequence
from dataclasses import replace

from assistant.catalog.available import AvailableModel
from assistant.metering import usage
from conversations.attachments.actions import picture_of
from conversations.models import Attachment
from plumbing.errors import DomainError
from providers.prompt import Image, PromptMessage

IMAGES_PER_PROMPT = 20  # past this, a vendor wants each one smaller
IMAGE_BYTES_PER_PROMPT = 20 * 2**20  # as Base64, within the 32 MB that Anthropic takes in a request


class Question:
    def __init__(self, text: str, files: Sequence[Attachment], *, was_refused: bool = False) -> None:
        self._text = text
        self._files = files
        self.was_refused = was_refused  # so the text only stands in for it
        self.images = [file for file in files if file.is_image]  # those that the model is shown

    @property
    def unseen_images(self) -> int:
        return sum(file.is_image for file in self._files) - len(self.images)

    def outline(self) -> PromptMessage:
        """Without the bytes of its images, which is enough to tell its size."""
        quoted = [_quote(file, shown=file in self.images) for file in self._files]
        blanks = tuple(Image(file.media_type, b"") for file in self.images)
        return PromptMessage("user", "\n\n".join(filter(None, [*quoted, self._text])), images=blanks)

    def whole(self) -> PromptMessage:
        return replace(self.outline(), images=tuple(Image(*picture_of(file)) for file in self.images))


def _quote(file: Attachment, *, shown: bool) -> str:
    name = json.dumps(file.name, ensure_ascii=False)
    if not file.is_image:
        return f"<attachment name={name}>\n{file.text}\n</attachment>"
    return f"[Attached image: {name}]" if shown else f"[An image that you cannot see was attached: {name}]"


def ration_images(questions: Sequence[Question], model: AvailableModel, *, earlier: bool = True) -> None:
    """The latest are shown, and those being asked about whatever they weigh. The model is told of others."""
    left, room = IMAGES_PER_PROMPT if model.sees_images else 0, IMAGE_BYTES_PER_PROMPT
    for question in reversed(questions):
        shown: list[Attachment] = []
        for image in reversed(question.images):
            size = _stored_size(image) if left else None
            if size is not None and (size <= room or question is questions[-1]):
                shown.insert(0, image)
                left, room = left - 1, room - size
            elif size is not None:
                left = 0
        question.images = shown
        left = left if earlier else 0


def _stored_size(image: Attachment) -> int | None:
    """None if the storage has lost it, which must not fail every later reply."""
    try:
        return int(image.picture.size)
    except FileNotFoundError:
        return None


def check_readable(text: str, files: Sequence[Attachment], model: AvailableModel) -> None:
    """Refuses at once what the model could not take in whole, while the sender still has their draft."""
    question = Question(text, files)
    if question.images and not model.sees_images:
        advice = f"Remove {question.images[0].name}, or pick another model."
        raise DomainError("no_vision", f"{model.label} cannot see images. {advice}")
    tokens = usage.estimate(question.outline().size)
    if files and (room := model.prompt_tokens or model.provider.prompt_tokens) and tokens > room:
        largest = max(files, key=lambda file: len(file.text))
        raise DomainError(
            "context_too_long",
            f"With {largest.name}, this message has about {tokens:,} tokens, and {model.label} can read "
            f"{room:,}. Attach less, or pick a model that reads more.",
        )
    if model.prompt_tokens and tokens > model.prompt_tokens:
        raise DomainError(
            "context_too_long",
            f"This message has about {tokens:,} tokens, and {model.label} can read {model.prompt_tokens:,}. "
            "Shorten it, or pick a model that reads more.",
        )
