from privacy.content import permits

REASON = {"reading_reason": "A complaint about this chat"}


def permit_to_read(reader, **scope):
    return permits.ask(reader, permits.Scope(**scope), REASON["reading_reason"])
