"""Renders TeX as MathML at build time. A typo raises."""

import re

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from math_core import LatexError, LatexToMathML

from _tooling.errors import PageError
from _tooling.prose import TOKEN

# The book's notation, so that it is spelled one way.
MACROS = {
    "Ein": r"E_\text{in}",
    "Eout": r"E_\text{out}",
    "Etest": r"E_\text{test}",
    "Eval": r"E_\text{val}",
    "Ecv": r"E_\text{cv}",
    "dvc": r"d_\text{VC}",
    "x": r"\mathbf{x}",
    "y": r"\mathbf{y}",
    "z": r"\mathbf{z}",
    "w": r"\mathbf{w}",
    "X": r"\mathrm{X}",
    "Z": r"\mathrm{Z}",
    "I": r"\mathrm{I}",
    "T": r"\top",
    "cX": r"\mathcal{X}",
    "cY": r"\mathcal{Y}",
    "cZ": r"\mathcal{Z}",
    "cH": r"\mathcal{H}",
    "cD": r"\mathcal{D}",
    "R": r"\mathbb{R}",
    "E": r"\mathbb{E}",
    "Prob": r"\mathbb{P}",
    "sign": r"\operatorname{sign}",
}
CONVERTER = LatexToMathML(macros=MACROS, fancy_error=False)


def to_mathml(tex: str, display: bool = False, line: int | None = None) -> str:
    if re.search(r"(?<!\\)%", tex):
        raise PageError(rf"in ${tex}$, % would hide the rest of the line. Write \%.", line)
    try:
        return CONVERTER.convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        reason = str(error).partition(": ")[2]
        raise PageError(f"cannot read the formula ${tex.strip()}$. {reason}", line) from None


class Maths(Extension):
    """Takes formulas out before Markdown can read their stars, bars and underscores."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Formulas(md), "formulas", priority=15)  # after fences and HTML


class _Formulas(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return TOKEN.sub(self._stash, "\n".join(lines)).split("\n")

    def _stash(self, token: re.Match[str]) -> str:
        if token["display"]:
            mathml = to_mathml(token["display"], display=True)
            return self.md.htmlStash.store(f'<span class="formula">{mathml}</span>')
        if token["inline"]:  # the span keeps punctuation on the formula's line
            term = token["start"] + to_mathml(token["inline"]) + token["stop"]
            return self.md.htmlStash.store(f'<span class="term">{term}</span>')
        return "&#36;" if token["dollar"] else token[0]
