"""How much each user stores, and the quota on it."""
