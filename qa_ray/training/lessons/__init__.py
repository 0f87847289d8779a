"""One lesson for each network."""
