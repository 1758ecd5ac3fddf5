"""What `steadychat doctor` looks at. A check yields findings, which hold no secret."""
