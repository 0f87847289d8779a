"""Input past these is refused, by every interface."""

ARTICLE_CHARACTERS = 250_000
RECORD_BYTES = 5_000_000  # a request, a page, a download, a line of JSON Lines or a row of CSV
PAGE_ELEMENTS = 100_000  # a news page has a few thousand
FEED_BYTES = 50_000_000
EXPANSION = 300  # times its own size, for a gzip or zip that holds more than RECORD_BYTES; prose packs to a third
FETCH_SECONDS = 30.0
PAIRS = 50
DEFAULT_QUEUE = 64  # requests that a server holds at once
