"""One module for each way of writing digests. A writer yields its output piece by piece, as the digests arrive."""
