"""The MkDocs hook. A fault stops `mkdocs build`; under `mkdocs serve` it is shown on its page."""

import copy
import json
import logging
import sys
from collections.abc import Mapping
from html import escape
from pathlib import Path
from posixpath import dirname, join
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment
from material.plugins.search.plugin import SearchIndex
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

sys.path.insert(0, str(Path(__file__).parents[1]))  # MkDocs loads this file outside its package

from _tooling import downloads, labs, pyodide
from _tooling.answers import Answers
from _tooling.book import execute
from _tooling.cache import Cache, Templates
from _tooling.errors import PageError, blame
from _tooling.links import Links, check_links
from _tooling.maths import Maths
from _tooling.memo import Memo
from _tooling.render import ExecutedPage
from _tooling.searchable import words
from _tooling.unchanged import Rendered, Unchanged

log = logging.getLogger("mkdocs.book")
outcomes: dict[Path, ExecutedPage | PageError] = {}
computed: dict[str, labs.Lab | PageError] = {}
whole_content: dict[str, str | None] = {}
serving, library = False, ""
downloads_of, html_of = Memo(downloads.files), Memo(ExecutedPage.html)
links_of = Memo(Links)
unchanged = Unchanged()


def on_startup(command: str, dirty: bool) -> None:
    global serving
    serving = command == "serve"


@event_priority(100)  # before mkdocstrings takes its copy of the extensions
def on_config(config: MkDocsConfig) -> None:
    config.markdown_extensions.extend([Maths(), Answers()])  # type: ignore[list-item]
    if address := config.extra.get("repository"):  # with repo_url, Material would call GitHub
        config.copyright = f'{config.copyright} · <a href="{escape(address)}">Repository</a>'


def on_files(files: Files, config: MkDocsConfig) -> None:
    global library
    cache = Cache(Path(config.config_file_path).parent)
    _reference_templates(config).bytecode_cache = Templates(cache)
    library = cache.fingerprint
    outcomes.clear()
    paths = [*map(_path, files.documentation_pages()), *labs.modules().values()]
    outcomes.update(execute(paths, cache, log.info))
    if errors := [outcome for outcome in outcomes.values() if isinstance(outcome, PageError)]:
        _fail(*errors)
    _add_labs(files, config)
    try:
        _publish(pyodide.site_files(config.extra), files, config)
    except PageError as error:
        _fail(error)


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    path = _path(page.file)
    if isinstance(outcome := outcomes[path], ExecutedPage):
        try:
            with blame(path):
                text, source = get_data(outcome.markdown())[0], page.file.src_uri
                contents = downloads_of(path, text, outcome.page.fences, source, config.site_url)
                _publish(contents, files, config)
                _publish(outcome.slides(), files, config, folder=dirname(page.file.dest_uri))
                text = downloads.offer(text, source)
                return unchanged.before(page.url, text, page.title, _settings(config, files))
        except PageError as error:
            outcomes[path] = error
            _fail(error)
    return ""


@event_priority(100)
def on_page_content(html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    path = _path(page.file)
    if isinstance(outcome := outcomes[path], PageError):
        return _notice(outcome)
    html = _kept(html, page, config)
    try:
        html = labs.insert(html, computed)
        with blame(path):
            return html_of(path, outcome, html)
    except PageError as error:
        _fail(error)
        return _notice(error)


@event_priority(-100)  # after the API reference has resolved its links
def on_env(env: Environment, config: MkDocsConfig, files: Files) -> None:
    env.bytecode_cache = _reference_templates(config).bytecode_cache
    pages = {file.dest_uri: (file.page and file.page.content) or "" for file in files}
    site = {url: links_of(url, html) for url, html in pages.items()}
    for file in files.documentation_pages():
        if file.page:
            try:
                with blame(_path(file)):
                    check_links(file.dest_uri, file.content_string, site)
            except PageError as error:
                _fail(error)
                file.page.content = f"{_notice(error)}{file.page.content}"


@Memo
def _search_entries(page: SimpleNamespace) -> list[dict[str, Any]]:
    index = SearchIndex()
    index.add_entry_from_context(copy.replace(page, content=words(page.content)))
    return index.entries


@event_priority(1)  # before the search plugin, which would read every page again
def _index_and_hide(context: object, /, page: Page, config: MkDocsConfig, **_: object) -> None:
    read = {name: getattr(page, name) for name in ["url", "title", "meta", "toc", "content"]}
    plugins: Mapping[str, Any] = config.plugins
    index = plugins["material/search"].search_index
    index.entries += _search_entries(page.url, SimpleNamespace(read))
    whole_content[page.url], page.content = page.content, ""


@event_priority(-1)
def _restore(context: object, /, page: Page, **_: object) -> None:
    page.content = whole_content.pop(page.url)


on_page_context = CombinedEvent(_index_and_hide, _restore)


def _settings(config: MkDocsConfig, files: Files) -> object:
    """Return what shapes a page's HTML: addresses to link to, the extensions, and the API."""
    extensions = [name for name in config.markdown_extensions if isinstance(name, str)]
    api = library, config.plugins["mkdocstrings"].config["handlers"]
    return {file.src_uri: file.url for file in files}, extensions, config.mdx_configs, api


def _kept(html: str, page: Page, config: MkDocsConfig) -> str:
    """Return the whole page. If it was not rendered again, tell the plugins of its API entries."""
    plugins: Mapping[str, Any] = config.plugins
    inventory = plugins["mkdocstrings"].handlers.inventory
    here = {name: item for name, item in inventory.items() if item.uri.startswith(f"{page.url}#")}
    rendered = Rendered(html, page.title, page.toc, here)
    html, page.title, page.toc, entries = unchanged.after(page.url, rendered)
    for name in entries.keys() - here.keys():
        inventory[name] = entries[name]
        anchor = entries[name].uri.partition("#")[2]
        plugins["autorefs"].register_anchor(page, name, anchor, primary=name == anchor)
    return html


def _reference_templates(config: MkDocsConfig) -> Environment:
    return config.plugins["mkdocstrings"].get_handler("python").env  # type: ignore[attr-defined]


def _add_labs(files: Files, config: MkDocsConfig) -> None:
    for name, path in labs.modules().items():
        if isinstance(outcome := outcomes[path], PageError):
            computed[name] = outcome
        else:
            computed[name] = lab = labs.Lab(**json.loads(outcome.results[-1].text))
            _publish({f"{name}.json": lab.file()}, files, config, folder="assets/labs")


def _publish(
    contents: Mapping[str, str | bytes], files: Files, config: MkDocsConfig, folder: str = ""
) -> None:
    for name, content in contents.items():
        files.append(File.generated(config, join(folder, name), content=content))


def _path(file: File) -> Path:
    return Path(str(file.abs_src_path))


def _fail(*errors: PageError) -> None:
    message = "\n\n".join(map(str, errors))
    if not serving:
        raise PluginError(message)
    log.error(message)


def _notice(error: PageError) -> str:
    return f'<pre class="page-error" role="alert">{escape(str(error))}</pre>'
