"""How well and how fast OCR reads pages whose text is known."""
