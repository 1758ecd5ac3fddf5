class PrivacyError(Exception):
    """Why something was refused or could not be finished, in one sentence for whoever asked."""
