"""What workers do besides replies. An app registers its jobs in its `jobs` module, or imports them there.

A `periodic` job is a function that one worker calls on a thread, every so many seconds.
A `leased` job is a row of a `Job` model. One worker claims it and has a child process do it.
"""
