"""A case finds what is held about someone by their names, whether or not they have an account."""
