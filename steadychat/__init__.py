"""The public Python API: the names in each module's `__all__`. Every other package is internal."""
