"""Collects from the exchange, believing neither the id nor the time in a folder's name."""

import glob
import os
import shutil
import stat
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import check_mode, ignore_patterns, parse_utc

from autograder.course.bookkeeping import LATE_FLAG, SECRET, TIMESTAMP
from autograder.course.dates import show, to_utc
from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.nbgrader_plugin.exchange import failing_in_words
from autograder.records.lateness import read_deadline, submission_time

# `nbgrader submit` reads the clock before it copies the files.
COPYING = timedelta(seconds=10)


@dataclass(frozen=True)
class Attempt:
    folder: Path
    # The time in the folder's name, and the last change to any of its files, which only root sets.
    claimed: datetime
    changed: datetime

    @property
    def time(self) -> datetime:
        return (
            self.claimed if self.claimed <= self.changed <= self.claimed + COPYING else self.changed
        )

    @property
    def rank(self) -> datetime:
        """Keeps a student's attempts in order even after a `chmod -R`, which changes them all."""
        return min(self.claimed, self.changed)


class CollectOwnWork(ExchangeCollect):
    """One student's folder, however odd, never stops the class or replaces another's work."""

    def init_src(self) -> None:
        if not self.coursedir.course_id:
            self.fail("No course id specified. Re-run with --course flag.")
        self._inbound = Path(self.root, self.coursedir.course_id, "inbound")
        if not check_mode(str(self._inbound), read=True, execute=True):
            self.fail(f"{self._inbound} is missing or not yours. Release the assignment first.")

    def copy_files(self) -> None:
        with failing_in_words(self):
            course = Course(self.config)
            assignment = course.require(self.coursedir.assignment_id)
            with course.locked():
                self._collect_class(course, assignment)

    def _collect_class(self, course: Course, assignment: str) -> None:
        with course.gradebook() as book:
            due = read_deadline(book, assignment) if self.before_duedate else None
        attempts = self._attempts(course, assignment)
        self.log.info("Processing %d submissions of '%s'", len(attempts), assignment)
        for student, own in sorted(attempts.items()):
            on_time = [attempt for attempt in own if due and attempt.time <= due]
            chosen = max(on_time or own, key=lambda attempt: attempt.rank)
            try:
                self._collect(course, assignment, student, chosen)
            except (UserError, OSError, RecursionError) as error:
                self.log.warning("Not collected, %s: %s", student, error)

    def _attempts(self, course: Course, assignment: str) -> dict[str, list[Attempt]]:
        attempts = defaultdict(list)
        pattern = f"{self.coursedir.student_id or '*'}+{glob.escape(assignment)}+*"
        for folder in sorted(self._inbound.glob(pattern)):
            student, _, rest = folder.name.partition(f"+{assignment}+")
            if course.excludes(student):
                continue
            try:
                self._check_folder(folder, student)
                changed = _last_change(folder)
                attempts[student].append(Attempt(folder, _claimed(rest) or changed, changed))
            except (UserError, OSError, RecursionError) as error:
                self.log.warning("Not collected, %r: %s", folder.name, error)
        return attempts

    def _check_folder(self, folder: Path, student: str) -> None:
        if folder.is_symlink() or not folder.is_dir() or student[:1] in ("", "."):
            raise UserError("it is not a student's folder.")
        # The collecting account may submit for anyone, as it does to try the kit.
        if self.check_owner and folder.stat().st_uid != os.getuid():
            try:
                owner = folder.owner()
            except KeyError:
                owner = f"number {folder.stat().st_uid}"
            if owner != student:
                raise UserError(
                    f"it was submitted by the account {owner!r}. If ids are not account names on "
                    "this server, set c.ExchangeCollect.check_owner = False."
                )

    def _collect(self, course: Course, assignment: str, student: str, attempt: Attempt) -> None:
        target = course.submitted(student, assignment)
        if target.exists() and not self._replaces(course, assignment, student, attempt):
            hint = "No newer submission to collect" if self.update else "Use --update to update"
            self.log.info("%s: %s %s", hint, student, assignment)
            return
        verb = "Updating" if target.exists() else "Collecting"
        self.log.info("%s submission: %s %s", verb, student, assignment)
        # The earlier work stays until the new work is whole.
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".collecting-", dir=target.parent) as scratch:
            draft = Path(scratch, "new")
            self.do_copy(str(attempt.folder), str(draft))
            # Read again, since its owner can still write to the folder while it is copied.
            attempt = Attempt(attempt.folder, attempt.claimed, _last_change(attempt.folder))
            (draft / TIMESTAMP).write_text(f"{attempt.time:%Y-%m-%d %H:%M:%S.%f} UTC")
            if target.exists():
                target.rename(Path(scratch, "old"))
            draft.rename(target)
        if abs(attempt.time - attempt.claimed) > COPYING:
            zone = course.settings.timezone
            self.log.warning(
                "The work of %s says %s, but was last written at %s, which is the time that "
                "counts. `autograder late` can set another.",
                *(student, show(attempt.claimed, zone), show(attempt.time, zone)),
            )

    def _replaces(self, course: Course, assignment: str, student: str, attempt: Attempt) -> bool:
        target = course.submitted(student, assignment)
        held = submission_time(course, student, assignment)
        if held is None and (target / TIMESTAMP).exists():
            raise UserError(f"{target / TIMESTAMP} cannot be read. Correct it, or delete it.")
        if held is None:
            return bool(self.update or self.before_duedate)
        # Each submission has its own secret, which tells it from a folder that was only touched.
        is_other = _secret(attempt.folder) != _secret(target)
        if self.before_duedate and is_other:
            return True
        return bool(self.update) and (attempt.time if is_other else attempt.rank) > held

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        """nbgrader's own copy follows a student's links with the instructor's rights."""
        folders = self.coursedir
        if self.get_size(src) > 1000 * folders.max_dir_size:
            raise UserError("it is larger than c.CourseDirectory.max_dir_size.")
        unwanted = ignore_patterns(folders.ignore, folders.include, folders.max_file_size, self.log)

        def copy(opened: int, folder: Path, target: Path) -> None:
            target.mkdir()
            plain = [name for name in os.listdir(opened) if self._is_plain(folder / name)]
            for name in set(plain) - {*unwanted(str(folder), plain), TIMESTAMP, LATE_FLAG}:
                with _opened(name, opened) as entry:
                    mode = os.fstat(entry).st_mode
                    if stat.S_ISDIR(mode):
                        copy(entry, folder / name, target / name)
                    elif stat.S_ISREG(mode):
                        with (
                            os.fdopen(entry, "rb", closefd=False) as original,
                            (target / name).open("wb") as file,
                        ):
                            shutil.copyfileobj(original, file)

        with _opened(src) as top:
            copy(top, Path(src), Path(dest))

    def _is_plain(self, path: Path) -> bool:
        if odd := path.is_symlink() or not (path.is_file() or path.is_dir()):
            self.log.warning("Skipping %r: it is a link or a special file", str(path))
        return not odd


@contextmanager
def _opened(name: str, folder: int | None = None) -> Iterator[int]:
    """Within a folder that is open already, so a link that appears meanwhile is an error."""
    descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _claimed(name_after_assignment: str) -> datetime | None:
    try:
        claimed = parse_utc(name_after_assignment.partition("+")[0].strip())
    except ValueError, OverflowError:
        return None
    return claimed if 2000 < claimed.year < 3000 else None


def _last_change(folder: Path) -> datetime:
    seconds = max(path.lstat().st_ctime for path in _entries(folder))
    return to_utc(datetime.fromtimestamp(seconds, UTC))


def _entries(folder: Path) -> Iterator[Path]:
    for parent, _, files in os.walk(folder, onerror=_raise):
        yield from (Path(parent), *(Path(parent, name) for name in files))


def _secret(folder: Path) -> bytes:
    path = folder / SECRET
    is_plain = path.is_file() and not path.is_symlink() and path.stat().st_size <= 1024
    return path.read_bytes() if is_plain else b""


def _raise(error: OSError) -> None:
    raise error
