"""What the readers of documents, slides, sheets and pages share, whatever their syntax."""
