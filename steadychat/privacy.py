"""For an app's `privacy_rules` module, which says what is done with the personal data in its models."""

from plumbing.privacy_registry import Impersonal, Personal, Retention, register

__all__ = ["Impersonal", "Personal", "Retention", "register"]
