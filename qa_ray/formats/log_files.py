"""Finding the query logs in a file, a zip, a workbook or a folder. Only their first rows are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from qa_ray.errors import InputError
from qa_ray.formats import log_layouts as layouts
from qa_ray.formats import tables
from qa_ray.formats.log_layouts import LogOptions
from qa_ray.formats.log_samples import Sample, sample
from qa_ray.formats.query_logs import Log, shown
from qa_ray.formats.tables import Source
from qa_ray.formats.workbooks import WORKBOOK_KINDS, open_workbook
from qa_ray.streams import kind_of, open_zip, visible_files

_HOLDERS = (".zip", *WORKBOOK_KINDS)  # of several tables
_ADVICE = "Name the right ones with --query-column, and --page-column and --count-column if the log has them."


def open_logs(path: Path, options: LogOptions) -> list[Log]:
    files = _logs_in(path) if path.is_dir() else [path]
    groups = [_members(file) for file in files if kind_of(file) in _HOLDERS]
    loose = sorted((file for file in files if kind_of(file) not in _HOLDERS), key=lambda file: file.parent)
    groups += [list(map(Source, together)) for _, together in groupby(loose, lambda file: file.parent)]
    if not any(groups):
        raise InputError(f"{path} has no {', '.join(tables.KINDS)} files.")
    return [log for sources in groups if sources for log in _open_together(sources, options)]


def passed_over(path: Path, logs: Sequence[Log]) -> list[Path]:
    """The files of a folder that are not read."""
    read = {log.source.path for log in logs}
    return [file.relative_to(path) for file in visible_files(path) if file not in read] if path.is_dir() else []


def _logs_in(folder: Path) -> list[Path]:
    """A workbook beside other logs is likely the same export again."""
    files = visible_files(folder)
    return [file for file in files if _may_be_log(file, ".zip")] or [f for f in files if kind_of(f) in WORKBOOK_KINDS]


def _may_be_log(file: Path, *other_kinds: str) -> bool:
    """BigQuery's shards have no suffix."""
    is_notice = file.name.startswith((".", "_")) or file.stem.lower() in ("readme", "license", "licence")
    return not is_notice and kind_of(file) in ("", *tables.KINDS, *other_kinds)


def _members(path: Path) -> list[Source]:
    with _reading(path), path.open("rb") as file:
        if kind_of(path) in WORKBOOK_KINDS:
            with open_workbook(file) as sheets:
                return [Source(path, title) for title in sheets]
        return [Source(path, name) for name in open_zip(file).namelist() if name[-1] != "/" and _may_be_log(Path(name))]


def _open_together(sources: list[Source], options: LogOptions) -> list[Log]:
    samples = {}
    for source in sources:
        with _reading(source):
            if found := sample(source, options):
                samples[source] = found
    if kind_of(sources[0].path) in WORKBOOK_KINDS:  # whose other sheets may be notes or charts
        samples = {source: found for source, found in samples.items() if _is_headed(found, options)} or samples
    others = set(_other_tables(samples, options)) if len(samples) > 1 else set()
    return [_log(source, found, options) for source, found in samples.items() if source not in others]


def _is_headed(table: Sample, options: LogOptions) -> bool:
    named = layouts.named_layout(table.names, LogOptions(options.query_column))
    return bool(named or layouts.console_count(table.names, table.rows))


def _other_tables(samples: dict[Source, Sample], options: LogOptions) -> Iterator[Source]:
    """Beside its queries, Search Console exports pages, countries and the like in their shape, and its filters."""
    query_only = LogOptions(options.query_column)
    named = {s for s, t in samples.items() if t.header_line <= 1 and layouts.named_layout(t.names, query_only)}
    exports = {tuple(t.names[1:]) for t in samples.values() if layouts.console_count(t.names, t.rows)}
    for figures in exports:
        alike = {s: t for s, t in samples.items() if tuple(t.names[1:]) == figures}
        likely = named & alike.keys()
        if not likely:
            likely = {s for s, t in alike.items() if layouts.console_layout(t.names, t.rows, LogOptions())}
            if len(likely) != 1:
                names = ", ".join(sorted(map(str, likely or alike)))
                raise InputError(f"Cannot tell which of these holds the queries: {names}. Give that file alone.")
        yield from alike.keys() - likely
    if exports:
        yield from (s for s, t in samples.items() if len(t.names) == 2 and t.header_line and s not in named)


def _log(source: Source, table: Sample, options: LogOptions) -> Log:
    names, rows = table.names, table.rows
    try:
        layout = layouts.named_layout(names, options, rows) or layouts.guessed_layout(names, rows, options)
        layout = layout or layouts.console_layout(names, rows, options)
        if not layout and not options.query_column:
            raise InputError("No column is known to hold the queries.")
        layout = layout or layouts.complete(names, options, 0, rows)
    except InputError as error:
        raise InputError(
            f"{source}: {error} Its columns are: {', '.join(map(shown, names[:30]))}. {_ADVICE}"
        ) from error
    return Log(source, tuple(names), layout, options.page, table.separator, table.header_line)


@contextmanager
def _reading(source: Source | Path) -> Iterator[None]:
    try:
        yield
    except tables.TABLE_ERRORS as error:
        # A JSON parser's message quotes the text, which may be personal.
        cause = "not valid JSON" if isinstance(error, tables.JSON_ERROR) else getattr(error, "strerror", None) or error
        raise InputError(f"Could not read {source}: {cause}.") from error
