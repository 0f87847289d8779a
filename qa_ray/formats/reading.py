"""What the reader of a format is given."""

import io
import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import BinaryIO, TextIO

from qa_ray.errors import InputError
from qa_ray.streams import as_text

FIELDS = ("text", "title", "id", "url")
UNDECODED = re.compile("[\ud800-\udfff]")  # what `as_text` makes of bytes that the encoding lacks


@dataclass(frozen=True)
class ReadOptions:
    """What the user says of the files."""

    columns: Mapping[str, str] = field(default_factory=dict)  # from a field, such as "text", to the name it has
    encoding: str = "utf-8"  # of text, Markdown, JSON and CSV; pages and feeds declare their own
    say: Callable[[str], None] = logging.getLogger("qa_ray").warning  # is told of what is passed over

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - FIELDS:
            raise InputError(f"A column may hold {', '.join(FIELDS[:-1])} or {FIELDS[-1]}, not {min(unknown)!r}.")
        try:
            as_text(io.BytesIO(), self.encoding)
        except LookupError, ValueError:
            raise InputError(f"There is no encoding {self.encoding!r}. Try cp1252 or utf-16.") from None

    @property
    def encoding_fault(self) -> str:
        return f"is not {self.encoding.upper()} text. Save it as UTF-8, or name its encoding with --encoding."


DEFAULT_READING = ReadOptions()


@dataclass(frozen=True)
class Content:
    """An open file."""

    name: str
    kind: str  # its suffix
    stream: BinaryIO
    options: ReadOptions
    url: str | None = None  # if it was fetched
    media_type: str = ""

    def text(self, newline: str | None = "") -> TextIO:
        return as_text(self.stream, self.options.encoding, newline)
