"""Input past these is refused, by every interface."""

ARTICLE_CHARACTERS = 250_000
RECORD_BYTES = 5_000_000  # a request, or a line of JSON Lines
PAIRS = 50
DEFAULT_QUEUE = 64  # requests that a server holds at once
