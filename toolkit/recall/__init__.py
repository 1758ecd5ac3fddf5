"""Lets a model search and read its user's earlier conversations."""
