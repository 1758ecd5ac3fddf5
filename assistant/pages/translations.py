import functools

from django.conf import settings
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog

# A plural rule is code, which the page may not evaluate. From 100 on, only a count's last two digits matter.
PLURAL_TABLE_LENGTH = 200


@functools.cache
def catalogue_for(language: str) -> dict[str, object]:
    """The operator's translations of the chat page's script, and which plural form each count takes."""
    folders = [str(folder) for folder in settings.LOCALE_PATHS]
    translation = DjangoTranslation(language, domain="djangojs", localedirs=folders)
    return {
        "strings": JavaScriptCatalog(translation=translation).get_catalog(),
        "plural_forms": [translation.plural(count) for count in range(PLURAL_TABLE_LENGTH)],
    }
