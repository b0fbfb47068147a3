"""Keeps what a cell prints and draws, for a marker."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, cast

from IPython.core.interactiveshell import InteractiveShell

MAX_TEXT = 20_000
MAX_IMAGES = 10
_RECORDED = ("text/plain", "text/markdown", "image/png")


class Screen(io.TextIOBase):
    """Figures take longer than most cells, so they are drawn only for it or for `%%capture`."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell, self._publisher = shell, shell.display_pub
        self._stock_format = cast(Any, shell.display_formatter).format
        self._shown: list[list[str]] | None = None
        self._room = 0
        vars(shell.display_formatter)["format"] = self._format
        vars(shell.display_pub)["publish"] = self._publish
        vars(shell.displayhook)["write_format_data"] = self._publish
        vars(shell.displayhook)["write_output_prompt"] = lambda: None

    @contextmanager
    def recording(self) -> Iterator[list[list[str]]]:
        """Fills the list with pairs of a MIME type and its data."""
        self._shown, self._room = [], MAX_TEXT
        try:
            with redirect_stdout(self):
                yield self._shown
        finally:
            self._shown = None

    def write(self, text: str) -> int:
        if self._shown is not None and (kept := text[: self._room]):
            self._room -= len(kept)
            if not self._shown or self._shown[-1][0] != "text/plain":
                self._shown.append(["text/plain", ""])
            self._shown[-1][1] += kept
        return len(text)

    def _format(self, value: object, include: Any = None, exclude: Any = None) -> Any:
        if self._shell.display_pub is self._publisher and not include:
            include = _RECORDED if self._shown is not None else _RECORDED[:1]
        return self._stock_format(value, include, exclude)

    def _publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if not (image := data.get("image/png")):
            self.write(f"{data.get('text/markdown', data.get('text/plain', ''))}\n")
        elif self._shown is not None and len(self._shown) < 2 * MAX_IMAGES:
            encoded = image if isinstance(image, str) else base64.b64encode(image).decode()
            self._shown.append(["image/png", encoded])
