"""What users tell models beforehand: personal instructions, and saved assistants."""
