"""Pure parsers: bytes in; documents, next requests and a verdict out. Start at `parsing`."""
