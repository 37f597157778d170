"""Puts a page's results into it: values before Markdown runs, blocks and figures after."""

import re
from dataclasses import dataclass
from html import escape, unescape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_alias

from _tooling.errors import PageError, line_of
from _tooling.exercises import check_answers
from _tooling.fences import Fence
from _tooling.page import PLACEHOLDER, Page, placeholder
from _tooling.prose import fill_values
from _tooling.runner import Result
from _tooling.svg import embed

FIGURE = re.compile(
    r'<div class="admonition figure">\s*<p class="admonition-title">(?P<alt>.*?)</p>'
    r"(?P<caption>.*?)</div>",
    re.DOTALL,
)
FENCE = re.compile(rf"<p>({PLACEHOLDER})</p>|({PLACEHOLDER})")
COLUMNS = re.compile(r"^.*\S {2,}\S", re.MULTILINE)  # a line of a printed table
FORMATTER = HtmlFormatter(nowrap=True)


@dataclass(frozen=True)
class ExecutedPage:
    page: Page
    results: list[Result]  # one to a step

    def __post_init__(self) -> None:
        for block in self.page.blocks:
            drawn, placed = len(self.result(block).figures), self.page.figures_under(block)
            if drawn > len(placed):
                raise PageError(
                    "this block draws a figure that has no alt text. Below it, write "
                    '!!! figure "Alt text" with the caption indented underneath.',
                    block.line,
                )
            if drawn < len(placed):
                raise PageError("the block above does not draw this figure.", placed[drawn])

    @property
    def figures(self) -> list[dict[str, str]]:
        return [figure for result in self.results for figure in result.figures]

    def slides(self) -> dict[str, str]:
        """Return the files to publish beside the page, by name."""
        return {f"figure-{n}.svg": figure["slide"] for n, figure in enumerate(self.figures, 1)}

    def result(self, block: Fence) -> Result:
        return self.results[[step.line for step in self.page.steps].index(block.line)]

    def markdown(self) -> str:
        """Return the Markdown to convert: values are filled in, and fences are placeholders."""
        pairs = zip(self.page.steps, self.results, strict=True)
        values = (result.text for step, result in pairs if step.kind == "value")
        filled = fill_values(self.page.prose, lambda line, field: next(values))
        check_answers(filled)
        return filled

    def html(self, converted: str) -> str:
        """Finish the HTML that was converted from `markdown()`."""
        self._refuse_unfenced_code(converted)
        return self._insert_fences(self._insert_figures(converted))

    def _refuse_unfenced_code(self, html: str) -> None:
        """Any <pre> so far is code that did not run, unless the API reference made it."""
        code = re.search(r"<pre\b.*?</pre>", html.partition('<div class="doc ')[0], re.DOTALL)
        if code:
            first_line = _text(code[0]).strip().partition("\n")[0]
            raise PageError(
                "this is shown as code because of its indentation or a <pre> tag. "
                "Use a fence, indented as far as the text around it.",
                line_of(self.page.prose, first_line),
            )

    def _insert_fences(self, html: str) -> str:
        waiting = {placeholder(fence): fence for fence in self.page.fences}

        def insert(match: re.Match[str]) -> str:
            fence = waiting.pop(match[1] or match[2], None)
            return self._fence(fence) if fence else match[0]

        html = FENCE.sub(insert, html)
        for fence in waiting.values():
            raise PageError("Markdown drops this fence. Move it into the text.", fence.line)
        return html

    def _fence(self, fence: Fence) -> str:
        code = highlight(fence.code, get_lexer_by_alias(fence.language), FORMATTER)
        title = escape(fence.title)
        folded = "fold" in fence.flags
        runs = fence.language == "python"
        html = (
            f'<div class="language-{fence.language} highlight" '
            f'data-copy="{escape(self.page.script(fence) if runs else fence.code)}">'
            + (f'<span class="filename">{title}</span>' if title and not folded else "")
            + f"<pre><span></span><code>{code}</code></pre></div>"
        )
        if folded:
            summary = title or "Plotting code"
            html = f'<details class="folded"><summary>{summary}</summary>{html}</details>'
        if runs and (text := self.result(fence).text):
            kind = "" if len(COLUMNS.findall(text)) > 1 else " sentences"
            html += f'<pre class="output{kind}"><samp>{escape(text)}</samp></pre>'
        chain = f' data-chain="{self.page.chain(fence)[0].line}"' if runs else ""
        return f'<div class="block"{chain} data-search-exclude>{html}</div>'

    def _insert_figures(self, html: str) -> str:
        if len(FIGURE.findall(html)) != len(self.figures):
            raise PageError('a figure is out of place. Start a line with !!! figure "Alt text".')
        numbered = enumerate(self.figures, start=1)
        glyphs: dict[str, str] = {}

        def insert(match: re.Match[str]) -> str:
            number, layouts = next(numbered)
            pictures = "".join(
                f'<div class="{layout}">'
                f"{embed(layouts[layout], f'{layout}{number}-', glyphs)}</div>"
                for layout in ("wide", "narrow")
            )
            download = (
                f'<a class="save" href="figure-{number}.svg" download '
                f'aria-label="SVG of figure {number}" data-search-exclude>SVG</a>'
            )
            return (
                f'<figure id="figure-{number}" class="drawn"><div role="img" data-search-exclude '
                f'aria-label="{escape(_text(match["alt"]))}">{pictures}</div>'
                f"<figcaption>{match['caption']}{download}</figcaption></figure>"
            )

        html = FIGURE.sub(insert, html)
        if glyphs:
            html += f'<svg class="glyphs" aria-hidden="true">{"".join(glyphs.values())}</svg>'
        return html


def _text(html: str) -> str:
    return unescape(re.sub(r"<[^>]+>", "", html))
