"""Files on any of pyarrow's filesystems: a local path, or a URI such as s3://bucket/folder."""

import io
import re
import secrets
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from pyarrow import fs

from qa_ray.errors import InputError
from qa_ray.files import staged, staging_prefix
from qa_ray.streams import is_uri, is_visible

_BUFFER_BYTES = 1 << 22


@dataclass(frozen=True)
class Location:
    filesystem: fs.FileSystem
    path: PurePosixPath
    scheme: str = ""

    @classmethod
    def of(cls, given: str) -> Location:
        path = given if is_uri(given) else Path(given).absolute().as_posix()
        if re.search("[\ud800-\udfff]", path):  # Arrow takes no such name
            raise InputError(f"A name in the path that ends in {PurePosixPath(path).name!a} is not UTF-8. Rename it.")
        if not is_uri(given):
            return cls(fs.LocalFileSystem(), PurePosixPath(path))
        scheme = given.partition("://")[0]
        if re.search(r"://[^/@]*:[^@]*/[^@]*@", given):  # the secret would be taken for a path, and shown
            raise InputError(f"This {scheme}:// location seems to have a / in its password. Write that as %2F.")
        try:
            filesystem, path = fs.FileSystem.from_uri(given)
        except (OSError, ValueError, ImportError) as error:
            cause = str(error).replace(given, f"{scheme}://...")
            raise InputError(f"Cannot open this {scheme}:// location: {cause}") from None
        return cls(filesystem, PurePosixPath(path), "" if filesystem.type_name == "local" else f"{scheme}://")

    def __str__(self) -> str:
        """Without the URI's options and password."""
        return f"{self.scheme}{self.path}"

    def __truediv__(self, name: str) -> Location:
        return replace(self, path=self.path / name)

    @property
    def local(self) -> Path | None:
        return None if self.scheme else Path(self.path)

    def holds(self, other: Location) -> bool:
        if self.local and other.local:
            return other.local.resolve().is_relative_to(self.local.resolve())
        return self.scheme == other.scheme and other.path.is_relative_to(self.path)

    def is_file(self) -> bool:
        return bool(self._type() == fs.FileType.File)

    def is_folder(self) -> bool:
        return bool(self._type() == fs.FileType.Directory)

    def names(self) -> set[str]:
        """Of what this folder holds, if it exists."""
        found = self.filesystem.get_file_info(fs.FileSelector(str(self.path), allow_not_found=True))
        return {entry.base_name for entry in found}

    def visible_files(self) -> list[Location]:
        """At any depth, in order of name, without hidden ones."""
        found = self.filesystem.get_file_info(fs.FileSelector(str(self.path), recursive=True))
        paths = sorted(PurePosixPath(entry.path) for entry in found if entry.is_file)
        return [replace(self, path=path) for path in paths if is_visible(path.relative_to(self.path))]

    def open(self) -> BinaryIO:
        """Buffered, since each read of an object store is a request."""
        return io.BufferedReader(self.filesystem.open_input_file(str(self.path)), _BUFFER_BYTES)

    def write(self, content: bytes) -> None:
        """The file appears whole or not at all."""
        if self.local:
            with staged(self.local) as draft:
                draft.write_bytes(content)
            return
        upload = str(self.path.with_name(staging_prefix(self.path) + secrets.token_hex(4)))
        self.filesystem.create_dir(str(self.path.parent))
        with self.filesystem.open_output_stream(upload, compression=None) as stream:
            stream.write(content)
        self.filesystem.move(upload, str(self.path))

    def delete(self) -> None:
        if self.is_folder():
            self.filesystem.delete_dir(str(self.path))
        elif self.is_file():
            self.filesystem.delete_file(str(self.path))

    def _type(self) -> fs.FileType:
        return self.filesystem.get_file_info(str(self.path)).type
