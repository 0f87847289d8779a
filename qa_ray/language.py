"""Whether the models can read a text."""

import pycld2


def foreign_language(text: str) -> str | None:
    """The name of the text's main language, if that is surely not English."""
    # CLD2 refuses control characters and non-characters.
    printable = "".join(character if character.isprintable() else " " for character in text[:20_000])
    is_reliable, _, ((name, code, *_), *_) = pycld2.detect(printable, isPlainText=True)
    return str(name).title() if is_reliable and code not in ("en", "un", "sco") else None
