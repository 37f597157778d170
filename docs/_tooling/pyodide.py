"""The files that the Run button needs."""

from collections.abc import Mapping


def site_files(settings: Mapping[str, object]) -> dict[str, bytes]:
    return {}
