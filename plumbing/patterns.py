"""Regular expressions that run over any amount of text in constant memory."""


def run_of(*alternatives: str) -> str:
    """Any number of these, with no backtracking.

    Before 3.11.5, as in Debian 12, Python keeps what a possessive group's last, failed round has consumed.
    An alternative that fails at once puts the position back.
    """
    return f"(?:{'|'.join(alternatives)}|(?!))*+"


STRING_BODY = run_of(r'[^"\\]++', r"\\(?s:.)")
