"""The tools that we ship."""
