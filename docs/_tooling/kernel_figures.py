"""The matplotlib backend of a notebook's kernel: the book's figures become a cell's outputs."""

from IPython.display import display

from _tooling.figures import FigureCanvas, take_figures

__all__ = ["FigureCanvas", "show"]


def show(*, block: bool | None = None) -> None:
    for layouts in take_figures():
        display({"application/json": layouts}, raw=True)  # type: ignore[no-untyped-call]
