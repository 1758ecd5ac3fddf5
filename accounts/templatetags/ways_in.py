from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def ways_in() -> dict[str, object]:
    """Whether there are passwords, and the name of the single sign-on provider if there is one."""
    return {"password": not settings.SSO_ONLY, "sso": settings.OIDC and settings.OIDC.name}
