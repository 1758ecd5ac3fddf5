import pytest

from privacy.errors import PrivacyError


def refusal(action, *arguments, **options):
    with pytest.raises(PrivacyError) as raised:
        action(*arguments, **options)
    return str(raised.value)
