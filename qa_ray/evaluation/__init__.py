"""Predicting one field of reference digests, and scoring the predictions."""
