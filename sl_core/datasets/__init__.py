"""Five real data sets, bundled with the library, and simulated credit applicants."""

from sl_core.datasets.real import auto_mpg, digits, german_credit, penguins, spambase
from sl_core.datasets.simulated import applicants
from sl_core.datasets.table import Table

__all__ = ["Table", "applicants", "auto_mpg", "digits", "german_credit", "penguins", "spambase"]
