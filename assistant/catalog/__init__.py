"""Which models and assistants a user may ask. One that is gone is refused, and never replaced by another."""

from collections import Counter
from dataclasses import replace
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from assistant.catalog.assistants import visible_assistants
from assistant.catalog.available import (
    ASSISTANT,
    IN_ADMIN,
    AvailableModel,
    check_key,
    default_row,
    from_row,
    from_settings,
)
from assistant.models import Budget, ChatModel, Defaults, SavedAssistant
from conversations.models import model_key
from plumbing.errors import DomainError


class Withdrawn(DomainError):
    def __init__(self, message: str = "This model is not on offer to you any more. Pick another.") -> None:
        super().__init__("unknown_model", message)


def models_and_assistants_for(user: UUID) -> list[AvailableModel]:
    """The user's models, and then the assistants that run on one of those."""
    models = models_for(user)
    saved = visible_assistants(user).select_related("owner").defer("instructions").order_by("created_at")
    assistants = [
        replace(
            model.with_assistant(each.pk), label=each.name, detail=f"{each.owner.username} · {model.label}"
        )
        for each in sorted(saved, key=lambda each: each.name.casefold())
        if (model := model_of(each, models))
    ]
    return models + _numbered(assistants)


def model_of(assistant: SavedAssistant, models: list[AvailableModel]) -> AvailableModel | None:
    """Among a user's own `models`, so that an assistant never grants one."""
    return next((model for model in models if assistant.model in ("", model.reference)), None)


def models_for(user: UUID) -> list[AvailableModel]:
    """The first is the user's default. There may be none."""
    rows = list(
        _rows(user).filter(Q(endpoint__isnull=False, is_allowed=True) | Q(pk=model_key(settings.MODEL)))
    )
    defaults = Defaults.load()
    configured = next((row for row in rows if not row.endpoint), None) or default_row(settings.MODEL)
    candidates = [configured] if _is_allowed(configured) else []
    candidates += sorted((row for row in rows if row.endpoint), key=str)
    candidates.sort(key=lambda model: model.pk != defaults.default_model_id)
    available = [from_row(row) for row in candidates]
    if any(model.prices is None for model in available) and Budget.limit_of(user, defaults) is not None:
        available = [model for model in available if model.prices is not None]
    in_admin = [model for model in available if model.endpoint]
    if configured.pk != defaults.default_model_id and not _is_wanted_beside(in_admin, configured):
        available = in_admin
    return _named_in_full(available)


def _is_wanted_beside(models: list[AvailableModel], configured: ChatModel) -> bool:
    """The embedded model gives way to any other, and the configured one to its namesake in the admin."""
    if settings.MODEL_IS_SET:
        return str(configured) not in [model.id for model in models]
    return not models


def choose(user: UUID, wanted: str | None, usual: str = "") -> AvailableModel:
    """The model with the `wanted` key or id. Without one, that with the `usual` reference, or the default."""
    if wanted and wanted.startswith(f"{ASSISTANT}:") and wanted == ":".join(usual.split(":")[:2]):
        # The assistant's id does not say that the history may go to another model, so the usual one stays.
        choose(user, None, usual.removeprefix(f"{wanted}:"))  # refuses one that is no longer on offer
        return find(usual, user)
    if wanted:
        # Most sends name a model, and need not load the assistants.
        if model := named(wanted, models_for(user)) or named(wanted, models_and_assistants_for(user)):
            return model
        raise Withdrawn("This model is not on offer to you. Pick another.")
    models = models_and_assistants_for(user) if usual.startswith(f"{ASSISTANT}:") else models_for(user)
    if not models:
        raise Withdrawn("No model is on offer to you. An administrator has to enable one, with its prices.")
    for model in models:
        if usual in ("", model.reference):
            return model
    raise Withdrawn("The model of this conversation is not on offer to you any more. Pick another.")


def named(name: str, models: list[AvailableModel]) -> AvailableModel | None:
    return next((model for model in models if name in (model.key, model.id)), None)


def find(reference: str, user: UUID) -> AvailableModel:
    """The model of a reply that was asked for earlier, if the user may still use it."""
    kind, _, rest = reference.partition(":")
    if kind == ASSISTANT:
        assistant, _, underlying = rest.partition(":")
        if not visible_assistants(user).filter(pk=assistant).exists():
            raise Withdrawn("This assistant is no longer on offer. Pick another, or a model.")
        return find(underlying, user).with_assistant(UUID(assistant))
    if kind != IN_ADMIN and kind in settings.PROVIDERS:
        # It need not be this worker's STEADYCHAT_MODEL: a deploy may have changed that in mid-reply.
        row = _rows(user).filter(pk=model_key(reference)).first() or default_row(reference)
        model = from_settings(reference, row)
    elif kind == IN_ADMIN and (found := _rows(user).filter(pk=rest).first()) and found.endpoint:
        check_key(found.endpoint)
        row, model = found, from_row(found)
    else:
        raise Withdrawn
    if not _is_allowed(row) or (model.prices is None and Budget.limit_of(user) is not None):
        raise Withdrawn
    return model


def configured() -> ChatModel:
    """The model in STEADYCHAT_MODEL, or else the embedded one."""
    return ChatModel.objects.filter(pk=model_key(settings.MODEL)).first() or default_row(settings.MODEL)


def unpriced() -> list[str]:
    """The ids of the enabled models that users with a budget are not offered."""
    rows = [*ChatModel.objects.filter(endpoint__isnull=False).select_related("endpoint"), configured()]
    return sorted(str(row) for row in rows if row.enabled and from_row(row).prices is None)


def _rows(user: UUID) -> QuerySet[ChatModel]:
    in_group = ChatModel.groups.through.objects.filter(chatmodel=OuterRef("pk"), group__user=user)
    is_allowed = Q(enabled=True) & (Q(for_everyone=True) | Q(Exists(in_group)))
    return ChatModel.objects.select_related("endpoint").annotate(is_allowed=is_allowed)


def _is_allowed(row: ChatModel) -> bool:
    """A default row, which nobody has saved, is for everyone."""
    return bool(getattr(row, "is_allowed", True))


def _named_in_full(models: list[AvailableModel]) -> list[AvailableModel]:
    """Where the provider's name does not tell two models with one label apart, their ids do."""
    counts = Counter((model.label, model.detail) for model in models)
    return [replace(each, detail=each.id) if counts[each.label, each.detail] > 1 else each for each in models]


def _numbered(assistants: list[AvailableModel]) -> list[AvailableModel]:
    seen: Counter[tuple[str, str]] = Counter()
    numbered = []
    for each in assistants:
        seen[each.label, each.detail] += 1
        number = seen[each.label, each.detail]
        numbered.append(replace(each, detail=f"{each.detail} ({number})") if number > 1 else each)
    return numbered
