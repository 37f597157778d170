"""What a lab is written with. Python draws every position, and the browser shows one of them."""

from _tooling.lab.axis import Axis
from _tooling.lab.controls import Choice, Flips, Player, Sample, Slider
from _tooling.lab.panel import Panel
from _tooling.lab.view import View

__all__ = ["Axis", "Choice", "Flips", "Panel", "Player", "Sample", "Slider", "View"]
