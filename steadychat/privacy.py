"""For an app's `privacy_rules` module, which says what export and erasure do with its models."""

from plumbing.privacy_registry import Impersonal, Personal, register

__all__ = ["Impersonal", "Personal", "register"]
