"""Works out a lab at every position of its controls."""

import json
from collections.abc import Mapping
from html import escape
from itertools import product
from typing import Any

from _tooling.lab.controls import Control, Flips, Player
from _tooling.lab.text import typeset
from _tooling.lab.view import View


def tabulate(name: str, module: Mapping[str, Any]) -> str:
    """Return JSON: the lab's `title`, its `html` at the start, and the `data` for the browser.

    In the data, a frame lists its pieces of HTML by number, so what recurs is sent once.
    """
    for needed in ["TITLE", "ALT", "CONTROLS", "view"]:
        if not module.get(needed):
            raise NameError(f"a lab must define {needed}.")
    controls: dict[str, Control] = module["CONTROLS"]
    pieces: dict[str, int] = {}
    frames = {}
    for indices in product(*(range(len(control.values)) for control in controls.values())):
        if parts := _draw(module, indices):
            frames[",".join(map(str, indices))] = [
                [pieces.setdefault(piece, len(pieces)) for piece in part] for part in parts.values()
            ]
    data = {
        "controls": {key: {"words": c.words, "start": c.start} for key, c in controls.items()},
        "pieces": list(pieces),
        "frames": frames,
    }
    html = _stage(name, module)
    return json.dumps({"title": typeset(module["TITLE"]), "html": html, "data": data})


def _draw(module: Mapping[str, Any], indices: tuple[int, ...]) -> dict[str, list[str]] | None:
    chosen = list(zip(module["CONTROLS"].items(), indices, strict=True))
    position = {key: control.values[i] for (key, control), i in chosen}
    try:
        view = module["view"](**position)
        if isinstance(view, View):
            return view.html()
        if view is None and any(isinstance(c, Player) and i > c.start for (_, c), i in chosen):
            return None
        raise TypeError("view must return a View, or None where a Player has passed its start.")
    except Exception as error:
        error.add_note(f"The controls were at {position}.")
        raise


def _stage(name: str, module: Mapping[str, Any]) -> str:
    """Return the lab at its start, which is also the picture for print and for no JavaScript."""
    controls: dict[str, Control] = module["CONTROLS"]
    parts = _draw(module, tuple(control.start for control in controls.values()))
    assert parts
    fields = "".join(
        f'<div class="{type(control).__name__.lower()}" data-control="{key}">'
        f"{control.html(f'{name}.{key}')}</div>"
        for key, control in controls.items()
    )
    has_buttons = any(isinstance(control, Flips) for control in controls.values())
    return (
        f'<div class="lab-picture" role="{"group" if has_buttons else "img"}" '
        f'aria-label="{escape(module["ALT"])}" data-search-exclude>'
        f"{''.join(parts['picture'])}</div>"
        f'<fieldset class="lab-controls" disabled data-search-exclude>{fields}</fieldset>'
        '<div class="lab-readout" role="status" data-search-exclude>'
        f"{''.join(parts['readout'])}</div>"
    )
