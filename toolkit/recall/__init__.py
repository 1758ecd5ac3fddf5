"""Lets a model search and read its user's earlier conversations."""

from toolkit.recall.tool import Recall

__all__ = ["Recall"]
