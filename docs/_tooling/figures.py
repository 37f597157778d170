"""A matplotlib backend that draws each figure as written, and rearranged for a phone."""

import io
import math
import os
import warnings

from matplotlib import rc_context
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure

from _tooling.svg import follow_scheme, on_white

PHONE_WIDTH = 3.7  # inches: at 96 px to the inch, about the text column of a 375 px screen

FigureCanvas = FigureCanvasAgg
_shown: list[dict[str, str]] = []


class _MeasuringCanvas(FigureCanvasSVG):
    """A renderer remembers the size of each text that it measures, so all figures share one."""

    renderer = RendererSVG(1, 1, io.StringIO())  # type: ignore[no-untyped-call]

    def get_renderer(self) -> RendererSVG:
        return self.renderer


def show(*, block: bool | None = None) -> None:
    """What `plt.show()` calls: draw the open figures, and close them."""
    if layouts := os.environ.get("BOOK_LAYOUTS", "wide slide narrow").split():  # Run asks for one
        for manager in sorted(Gcf.get_all_fig_managers(), key=lambda manager: manager.num):
            _shown.append(_draw(manager.canvas.figure, layouts))
    Gcf.destroy_all()


def take_figures() -> list[dict[str, str]]:
    """Return the figures drawn since the last call, shown or not."""
    show()
    figures = _shown.copy()
    _shown.clear()
    return figures


def _draw(figure: Figure, layouts: list[str]) -> dict[str, str]:
    figure.set_canvas(_MeasuringCanvas(figure))
    figure.set_dpi(72)  # SVG measures in points
    drawings: dict[str, str] = {}
    if "wide" in layouts:
        wide = _to_svg(figure)
        drawings["wide"] = follow_scheme(wide)
        if "slide" in layouts:
            drawings["slide"] = on_white(wide)
    if "narrow" in layouts:
        _fit_to_phone(figure)
        drawings["narrow"] = follow_scheme(_to_svg(figure))
    return drawings


def _to_svg(figure: Figure) -> str:
    """Lay out, measure and draw. To find a tight box, `savefig` would draw everything twice."""
    svg, engine = io.StringIO(), figure.get_layout_engine()
    with warnings.catch_warnings(), rc_context({"figure.constrained_layout.use": False}):
        warnings.simplefilter("error", UserWarning)  # a missing glyph, or a collapsed layout
        if engine and any(ax.get_subplotspec() for ax in figure.axes):  # else it has no work
            engine.execute(figure)
        box = figure.get_tightbbox().padded(0.04)
        figure.set_layout_engine(None)  # with the default turned off above, no second layout
        figure.savefig(svg, format="svg", bbox_inches=box, metadata={"Date": None})
        figure.set_layout_engine(engine)
    return svg.getvalue()


def _fit_to_phone(figure: Figure) -> None:
    """Narrow the figure, keeping the size of its type. Panels that do not fit move down."""
    width, height = figure.get_size_inches()
    if width <= PHONE_WIDTH:
        return
    panels = [ax for ax in figure.axes if ax.get_subplotspec()]
    grid = panels[0].get_gridspec() if panels else None
    rows, columns = grid.get_geometry() if grid else (1, 1)
    across = max(1, int(PHONE_WIDTH / (width / columns) + 0.15))
    if across < columns and all(ax.get_gridspec() is grid for ax in panels):
        _restack(figure, panels, across)
        height *= math.ceil(len(panels) / across) / rows
    elif columns == 1:
        height *= max(0.9, PHONE_WIDTH / width)
    figure.set_size_inches(PHONE_WIDTH, height)


def _restack(figure: Figure, panels: list[Axes], across: int) -> None:
    grid = figure.add_gridspec(math.ceil(len(panels) / across), across)
    for i, ax in enumerate(panels):
        ax.set_subplotspec(grid[divmod(i, across)])
        if across == 1 and ax.name == "rectilinear":  # it can no longer borrow a neighbour's labels
            ax.tick_params(labelbottom=True, labelleft=True)
            ax.set_xlabel(ax.get_xlabel() or _borrow(ax.get_shared_x_axes().get_siblings(ax), "x"))
            ax.set_ylabel(ax.get_ylabel() or _borrow(ax.get_shared_y_axes().get_siblings(ax), "y"))


def _borrow(siblings: list[Axes], axis: str) -> str:
    return max(getattr(ax, f"get_{axis}label")() for ax in siblings)
