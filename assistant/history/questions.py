"""A user's message, with its attachments, as a model is told it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from uuid import UUID

from assistant.catalog.available import AvailableModel
from assistant.metering import usage
from conversations.attachments.pictures import pictures_of
from conversations.attachments.texts import describe_left_out
from conversations.models import Attachment, FileText
from plumbing.errors import DomainError
from providers.prompt import Image, PromptMessage

IMAGES_PER_PROMPT = 20  # past this, a vendor wants each one smaller
IMAGE_BYTES_PER_PROMPT = 20 * 2**20  # as Base64, within the 32 MB that Anthropic takes in a request


class Question:
    """Its files' text is fetched only once it is known to fit, since each may have megabytes."""

    def __init__(self, text: str, files: Sequence[Attachment], *, was_refused: bool = False) -> None:
        self._text = text
        self._files = files
        self.was_refused = was_refused  # so the text only stands in for it
        self.images = [file for file in files if file.pieces]  # those that the model is shown

    @property
    def unseen_images(self) -> list[Attachment]:
        return [file for file in self._files if file.pieces and file not in self.images]

    @property
    def unseen_photos(self) -> list[Attachment]:
        """The model gets nothing of these, since no text was found in them."""
        return [image for image in self.unseen_images if not image.file_text.size]

    @property
    def quoted_files(self) -> list[Attachment]:
        """Those whose text the model gets. It needs none of an image that it is shown whole."""
        return [file for file in self._files if file not in self.images or file.file_text.left_out]

    @property
    def quoted_bytes(self) -> int:
        return sum(file.file_text.size for file in self.quoted_files)

    @property
    def size(self) -> int:
        return self.outline().size + self.quoted_bytes

    def outline(self) -> PromptMessage:
        """Without the text of its files or the bytes of its images."""
        blanks = tuple(Image(file.media_type, b"") for file in self.images for _ in range(file.pieces))
        return PromptMessage("user", self._wording({}), images=blanks)

    @cached_property
    def with_texts(self) -> PromptMessage:
        """Reads the database."""
        texts = FileText.objects.filter(pk__in=[file.file_text_id for file in self.quoted_files])
        return replace(self.outline(), text=self._wording(dict(texts.values_list("pk", "text"))))

    def pictures(self) -> tuple[Image, ...]:
        """Reads the storage."""
        return tuple(Image(*picture) for file in self.images for picture in pictures_of(file))

    def _wording(self, texts: Mapping[UUID, str]) -> str:
        """Joined once, since each step of joining would copy the files again."""
        pieces, quoted = [], self.quoted_files
        for file in self._files:
            name = json.dumps(file.name, ensure_ascii=False)
            if file.pieces:
                pieces += [self._introduce_image(file, name), "\n\n"]
            if file in quoted and (file.file_text.size or not file.pieces):
                pieces += [*_quote(file, name, texts.get(file.file_text_id, "")), "\n\n"]
        return "".join([*pieces, self._text] if self._text else pieces[:-1])

    def _introduce_image(self, file: Attachment, name: str) -> str:
        if file not in self.images:
            return f"[An image that you cannot see was attached: {name}]"
        return f"[Attached image: {name}{f', as {file.pieces} pictures in order' if file.pieces > 1 else ''}]"


def _quote(file: Attachment, name: str, text: str) -> Iterator[str]:
    yield from (f"<attachment name={name}>\n", text, "\n")
    if left_out := describe_left_out(file.file_text):
        yield f"[Left out of this file: {left_out}]\n"
    yield "</attachment>"


def ration_images(questions: Sequence[Question], model: AvailableModel, *, earlier: bool = True) -> None:
    """The latest are shown, and those being asked about whatever they weigh. The model is told of others."""
    left, room = IMAGES_PER_PROMPT if model.sees_images else 0, IMAGE_BYTES_PER_PROMPT
    for question in reversed(questions):
        shown: list[Attachment] = []
        for image in reversed(question.images):
            size = _stored_size(image) if left >= image.pieces else None
            if size is not None and (size <= room or question is questions[-1]):
                shown.insert(0, image)
                left, room = left - image.pieces, room - size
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


def readable_question(text: str, files: Sequence[Attachment], model: AvailableModel) -> Question:
    """Refuses at once what the model could not take in whole, while the sender still has their draft."""
    question = Question(text, files)
    if not model.sees_images:
        question.images = []
    if photos := question.unseen_photos:
        advice = f"Remove {photos[0].name}, or pick another model."
        raise DomainError("no_vision", f"{model.label} cannot see images. {advice}")
    tokens = usage.estimate(question.size)
    if files and (room := model.prompt_tokens or model.provider.prompt_tokens) and tokens > room:
        largest = max(files, key=lambda file: file.file_text.size)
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
    return question
