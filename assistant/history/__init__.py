"""What a model is told of a conversation. Nothing here writes, or calls a model."""
