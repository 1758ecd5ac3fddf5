"""An assistant as one user sees it, which depends on their models and their groups."""

from typing import Any

from accounts.models import User
from assistant import catalog
from assistant.models import SavedAssistant
from conversations.models import model_key


class Reader:
    def __init__(self, user: User) -> None:
        self.user = user
        self.models = catalog.models_for(user.pk)
        self.groups = dict(user.groups.order_by("name").values_list("pk", "name"))

    def describe(self, assistant: SavedAssistant) -> dict[str, Any]:
        """Names no model that the user may not use, and no group that the owner has left."""
        model = catalog.model_of(assistant, self.models)
        return {
            "id": assistant.pk,
            "name": assistant.name,
            "instructions": assistant.instructions,
            "model": model.id if model and assistant.model else None,
            "model_key": str(model_key(assistant.model)) if assistant.model else None,
            "model_label": model.label if model else None,
            "available": model is not None,
            "group": self.groups.get(assistant.group_id) if assistant.group_id else None,
            "owner": assistant.owner,
            "mine": assistant.owner_id == self.user.pk,
            "created_at": assistant.created_at,
        }
