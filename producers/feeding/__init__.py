"""Makes files to import of what keeps arriving: a file in `snapshots`, a program's in `batches`."""
