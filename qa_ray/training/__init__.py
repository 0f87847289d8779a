"""Recipes, the examples that each network learns from, and the one training loop."""
