"""The protocols over the papers' networks, which run in torch."""
