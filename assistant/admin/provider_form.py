from django import forms

from assistant.admin.keyed_form import CLEARS_KEY, KeyedForm
from assistant.catalog.available import ASSISTANT, EMBEDDED, IN_ADMIN
from assistant.models import Endpoint

RESERVED_NAMES = (IN_ADMIN, ASSISTANT, EMBEDDED)


class ProviderForm(KeyedForm):
    url_field = "base_url"
    clean_base_url = KeyedForm.checked_url

    class Meta:
        model = Endpoint
        fields = ("name", "protocol", "base_url")
        help_texts = {
            "base_url": f"Such as https://api.openai.com/v1 or https://api.anthropic.com. {CLEARS_KEY}"
        }

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name.lower() in RESERVED_NAMES:
            raise forms.ValidationError("This name is reserved. Choose another.")
        return name
