"""The OpenAPI description. Only `views` is imported before someone asks for it."""
