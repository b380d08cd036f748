"""What needs torch and transformers, which only the `encoder` extra installs."""
