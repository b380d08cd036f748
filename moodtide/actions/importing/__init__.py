"""Takes files in, accounts for their rows, and takes them back."""
