"""Real parts for tests to use: server processes, PostgreSQL, Redis, and a provider that a test drives."""
