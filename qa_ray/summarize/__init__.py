"""The learned steps, and the Pipeline that runs them in one process."""
