class Unusable(Exception):
    """Why a server cannot be used, in our own words, which hold no secret."""
