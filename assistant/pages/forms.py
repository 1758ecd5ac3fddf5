from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant.actions.instructions import NAME_CHARACTERS
from assistant.catalog.assistant_reader import Reader
from assistant.models import INSTRUCTIONS_CHARACTERS
from plumbing.errors import DomainError
from plumbing.text import clean_text


class InstructionsField(forms.CharField):
    widget = forms.Textarea

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=INSTRUCTIONS_CHARACTERS, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """Without `maxlength`, at which a browser would silently cut what is pasted."""
        return {"dir": "auto"}

    def to_python(self, value: Any) -> str | None:
        """A browser sends each line break as two characters."""
        return super().to_python(clean_text(value or "").replace("\r\n", "\n"))


class ActionForm(forms.Form):
    def submit(self, action: Callable[..., object], *arguments: object) -> bool:
        """Says whether it was done. If not, the form has the reason, and still all that was typed."""
        if self.is_valid():
            try:
                action(*arguments, **self.cleaned_data)
            except DomainError as refusal:
                self.add_error(refusal.field if refusal.field in self.fields else None, refusal.message)
        return self.is_valid()


class PreferencesForm(ActionForm):
    instructions = InstructionsField(
        label=_("Your instructions"),
        required=False,
        help_text=_("For example: what you do, which language to answer in, how brief to be."),
    )
    recall = forms.BooleanField(label=_("Let models search my earlier conversations"), required=False)


class AssistantForm(ActionForm):
    name = forms.CharField(label=_("Name"), max_length=NAME_CHARACTERS)
    instructions = InstructionsField(label=_("Instructions"))
    # Plain text, since the action checks these two.
    model = forms.CharField(label=_("Model"), required=False, widget=forms.Select)
    group = forms.CharField(
        label=_("Share with"),
        required=False,
        strip=False,
        widget=forms.Select,
        help_text=_("Everyone in the group can use it and read its instructions. Only you can change it."),
    )

    def __init__(self, reader: Reader, data: Any, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        models = [(model.key, f"{model.label} ({model.detail})") for model in reader.models]
        if (saved := self.initial.get("model")) and saved not in dict(models):
            # Without this entry, saving any other change would move the assistant to the default model.
            models.insert(0, (saved, str(_("A model that is not on offer to you any more"))))
        groups = [(name, name) for name in reader.groups.values()]
        self.fields["model"].widget.choices = [("", _("The default of whoever uses it")), *models]
        self.fields["group"].widget.choices = [("", _("Nobody")), *groups]
        if not groups:
            del self.fields["group"]
