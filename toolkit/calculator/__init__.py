"""Works out arithmetic for a model."""
