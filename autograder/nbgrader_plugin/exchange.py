"""An exchange that needs no set-up, and a collection that copies only plain files."""

import shutil
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import Exchange, ExchangeCollect
from nbgrader.utils import ignore_patterns


class CollectFilesOnly(ExchangeCollect):
    """Stock collection follows a student's links with the instructor's rights."""

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        folders = self.coursedir
        by_pattern = ignore_patterns(
            folders.ignore, folders.include, folders.max_file_size, self.log
        )

        def skipped(folder: str, names: list[str]) -> list[str]:
            paths = [Path(folder, name) for name in names]
            odd = [p.name for p in paths if p.is_symlink() or not (p.is_file() or p.is_dir())]
            for name in odd:
                self.log.warning("Skipping %s in %s: it is a link or a special file", name, folder)
            return [*odd, *by_pattern(folder, [name for name in names if name not in odd])]

        if Path(src).is_symlink():
            self.log.warning("Skipping %s: it is a link", src)
            return
        shutil.copytree(src, dest, ignore=skipped)


def make_own_exchange_on_first_use() -> None:
    stock = Exchange.ensure_root

    def ensure_root(self: Any) -> None:
        root = Path(self.root)
        if root == Path(self.coursedir.root, "exchange") and not root.exists():
            root.mkdir(exist_ok=True)
            root.chmod(0o777)  # The first release would set this mode anyway, with a warning.
        stock(self)

    Exchange.ensure_root = ensure_root
