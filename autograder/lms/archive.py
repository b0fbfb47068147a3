"""Reads zip files within limits. Nothing here writes, so a refusal changes nothing."""

import re
import stat
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass
from typing import IO, Any

from bs4 import UnicodeDammit

MB = 10**6
MAX_NESTING = 3
MAX_FOLDER_DEPTH = 20
_MAX_LITTER = 10_000
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)

Parts = tuple[str, ...]


class Refused(Exception):
    """The message completes a sentence about the archive."""


@dataclass
class Allowance:
    """What an archive may hold, together with the archives inside it."""

    megabytes: int
    files: int
    used_bytes: int = 0
    used_files: int = 0

    def take(self, size: int, files: int = 1) -> None:
        if self.used_bytes + size > self.megabytes * MB:
            raise Refused(f"passes the limit of {self.megabytes:,} MB unpacked")
        if self.used_files + files > self.files:
            raise Refused(f"passes the limit of {self.files:,} files")
        self.used_bytes += size
        self.used_files += files


@dataclass(frozen=True)
class Member:
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo
    parts: Parts

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.info.external_attr >> 16)

    def read(self) -> bytes:
        if self.info.flag_bits & _ENCRYPTED_FLAG:
            raise Refused("is protected by a password")
        # zipfile puts no bound on what the other methods unpack to.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused("uses an unusual compression method")
        try:
            with self.archive.open(self.info) as file:
                # Asking for a size keeps an entry that lies about its own from filling memory.
                return file.read(self.info.file_size + 1)
        except (*_DAMAGE, OSError):
            raise Refused("is damaged") from None


def members(file: IO[bytes], allowance: Allowance, depth: int) -> list[Member]:
    """The archive's files without litter. `depth` counts the archives around it."""
    if depth >= MAX_NESTING:
        raise Refused(f"passes the limit of {MAX_NESTING} zips inside one another")
    guarded: Any = _IndexGuard(file, max(2 * MB, 250 * allowance.files))
    try:
        archive = zipfile.ZipFile(guarded)
    except _DAMAGE:
        raise Refused("is not a zip file, or is cut short") from None
    guarded.read = file.read
    infos = archive.infolist()
    if len(infos) > allowance.files + _MAX_LITTER:
        allowance.take(0, len(infos))
    found = [Member(archive, info, _parts(info)) for info in infos]
    found = [m for m in found if not m.info.filename.endswith(("/", "\\")) and is_work(m.parts)]
    allowance.take(sum(member.info.file_size for member in found), len(found))
    return found


def is_work(parts: Parts) -> bool:
    return bool(parts) and not any(part[0] == "." or part.lower() in _LITTER for part in parts)


def _parts(info: zipfile.ZipInfo) -> Parts:
    name = info.filename
    if not name.isascii() and not info.flag_bits & _UTF8_FLAG:
        # macOS writes UTF-8 without saying so. Windows writes its code page.
        name = (
            UnicodeDammit(name.encode("cp437", "replace"), ["utf-8", "cp850"]).unicode_markup
            or name
        )
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
        raise Refused(f"has an entry that leads out of its folder ({name[:100]!r})")
    if len(parts) > MAX_FOLDER_DEPTH:
        raise Refused(f"passes the limit of {MAX_FOLDER_DEPTH} folders inside one another")
    return tuple(part for part in parts if part not in ("", "."))


class _IndexGuard:
    """zipfile reads the whole index at once, and would take minutes over millions of entries."""

    def __init__(self, file: IO[bytes], limit: int) -> None:
        self._file, self._limit = file, limit
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > self._limit:
            raise Refused("lists too many files")
        return self._file.read(size)
