"""What a lab shows at one position of its controls."""

from dataclasses import dataclass

from _tooling.lab.panel import Panel
from _tooling.lab.text import typeset


@dataclass(frozen=True)
class View:
    panels: list[Panel]
    readout: dict[str, str]  # each number as it is to be shown, under its name
    note: str = ""  # a sentence on what has just happened

    def html(self) -> dict[str, list[str]]:
        """Return the two parts that change, in pieces that may recur at other positions."""
        legend = {label: mark for panel in self.panels for label, mark in panel.legend.items()}
        keys = "".join(
            f"<span><i>{mark}</i>{typeset(label)}</span>" for label, mark in legend.items()
        )
        numbers = [
            piece
            for name, value in self.readout.items()
            for piece in [f"<div><dt>{typeset(name)}</dt>", f"<dd>{typeset(value)}</dd></div>"]
        ]
        return {
            "picture": [
                f'<div class="lab-panels" style="--panels:{len(self.panels)}">',
                *(piece for panel in self.panels for piece in panel.html()),
                f'</div><div class="lab-legend">{keys}</div>',
            ],
            "readout": ["<dl>", *numbers, f"</dl><p>{typeset(self.note)}</p>"],
        }
