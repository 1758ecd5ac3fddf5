"""Producing a reply, in a worker. A turn takes steps, and a step makes calls to a provider."""
