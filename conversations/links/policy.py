from conversations.models import LinkPolicy


def load_policy() -> LinkPolicy:
    """Stores nothing, since anyone on the internet can make this run."""
    return LinkPolicy.objects.first() or LinkPolicy(pk=1)
