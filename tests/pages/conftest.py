from html.parser import HTMLParser

import pytest

ACTIVE = {"script", "img", "iframe", "object", "embed", "link", "form", "input", "base", "video"}


class Page(HTMLParser):
    """A page's text and links, and whatever in it could run or load something."""

    def __init__(self, html):
        super().__init__()
        self.parts, self.links, self.tags, self.hazards = [], [], [], []
        self.feed(html)
        self.text = " ".join("".join(self.parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.hazards += [tag] if tag in ACTIVE else []
        for name, value in attrs:
            self.links += [value] if name == "href" else []
            if (
                name.startswith("on")
                or name == "src"
                or "url(" in (value or "")
                and name == "style"
            ):
                self.hazards.append(name)
            if name == "href" and value.lower().startswith(("javascript:", "data:", "file:")):
                self.hazards.append(value)

    def handle_data(self, data):
        if self.lasttag != "style":
            self.parts.append(data)


@pytest.fixture(scope="session")
def parse():
    return Page
