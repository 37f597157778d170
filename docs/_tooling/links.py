"""Checks that each link within the site leads somewhere, and that no page loads from elsewhere."""

import posixpath
import re
from collections.abc import Mapping
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from _tooling.errors import PageError, line_of


class Links(HTMLParser):
    """The ids, links and loaded files of one page's HTML."""

    def __init__(self, html: str = "") -> None:
        super().__init__()
        self.ids: set[str] = set()
        self.links: list[str] = []
        self.loads: list[str] = []
        self.without_alt: list[str] = []
        html = re.sub(r"<(svg|math|code|samp)\b.*?</\1>", "…", html, flags=re.DOTALL)
        self.undefined = re.findall(r"\[[^\[\]]+\]\[([^\[\]]*)\]", re.sub(r"<[^>]*>", "", html))
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value for name, value in attrs if value}
        if "id" in values:
            self.ids.add(values["id"])
        if target := values.get("href") or values.get("src"):
            (self.links if tag == "a" else self.loads).append(target)
            if tag == "img" and not values.get("alt", "").strip():
                self.without_alt.append(target)


def check_links(url: str, source: str, site: Mapping[str, Links]) -> None:
    """Check the page at `url`. `site` holds every file of the site, by its address."""

    def refuse(cause: str, target: str) -> PageError:
        tail = target.rpartition("/")[2]
        return PageError(cause, line_of(source, target, f"{tail})", tail))

    page = site[url]
    for name in page.undefined:
        raise refuse(f"dead link: [{name}] is not defined.", f"][{name}]")
    for target in page.without_alt:
        raise refuse(f"the image {target} has no alt text.", target)
    for target in page.loads + page.links:
        parts = urlsplit(target)
        if parts.netloc and target in page.loads:
            raise refuse(f"{target} would load from another host. Add the file to docs.", target)
        if parts.netloc or parts.scheme:
            continue
        found = site.get(address(url, parts.path)) if parts.path else page
        if found is None:
            raise refuse(f"dead link: {target} is not in the site.", target)
        if parts.fragment and unquote(parts.fragment) not in found.ids:
            raise refuse(f"dead link: {target} names no heading.", target)


def address(url: str, path: str) -> str:
    """Return the file that `path` means on the page `url`. Both sides are files' addresses."""
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(url), unquote(path)))
    is_folder = not posixpath.splitext(joined)[1] or path.endswith("/")
    return posixpath.normpath(f"{joined}/index.html") if is_folder else joined
