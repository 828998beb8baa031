"""The Action Engine: from an instruction to a verified action."""
