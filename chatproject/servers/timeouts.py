"""How long either server waits for a client."""

# A socket that has answered no ping for this long is taken to be dead.
PING_TIMEOUT_SECONDS = 300
# Many clients read no answer until they have sent everything, so a refused body is thrown away for this long.
LINGER_SECONDS = 30
# Before a request and within one. This is Twisted's own figure.
SILENCE_SECONDS = 60
