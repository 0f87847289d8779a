"""Articles and corpora in; digests out."""
