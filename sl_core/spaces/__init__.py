"""Four hypothesis spaces, each with its dichotomies, a learner and its version space."""

from sl_core.spaces.base import Hypothesis, Space, VersionSpace
from sl_core.spaces.circles import Circle, CircleVersions, OriginCircles
from sl_core.spaces.conjunctions import Conjunction, Conjunctions, ConjunctionVersions
from sl_core.spaces.hyperplanes import Hyperplane, Hyperplanes, HyperplaneVersions
from sl_core.spaces.rectangles import Rectangle, Rectangles, RectangleVersions

__all__ = [
    "Circle",
    "CircleVersions",
    "Conjunction",
    "ConjunctionVersions",
    "Conjunctions",
    "Hyperplane",
    "HyperplaneVersions",
    "Hyperplanes",
    "Hypothesis",
    "OriginCircles",
    "Rectangle",
    "RectangleVersions",
    "Rectangles",
    "Space",
    "VersionSpace",
]
