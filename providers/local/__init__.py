"""The embedded model.

The server only runs `provider`, `host`, `child` and `terminal`. The rest runs in two child processes,
`installer` and then `engine`, where it can neither hold the server's GIL nor take it down.
"""
