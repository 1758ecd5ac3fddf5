"""What reading files costs."""
