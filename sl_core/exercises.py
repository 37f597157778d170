"""A checker for the book's code exercises."""

import copy
import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np


def check(function: Callable[..., Any], cases: Mapping[str, tuple[Sequence[Any], Any]]) -> bool:
    """Try a function on some cases, print the first that fails, and return whether all pass.

    Numbers agree to about six digits. A list, a tuple and an array with equal contents agree.

    Args:
        function: The answer to an exercise. It gets copies of the arguments.
        cases: For each case, its description, and `(arguments, expected result)`.

    ```python
    import sl_core as sl

    cases = {"a positive number": ([2], 2), "a negative number": ([-2], 2)}

    assert sl.check(abs, cases)
    assert not sl.check(lambda x: x, cases)  # prints: a negative number
    ```
    """
    if not cases:
        raise ValueError("cases is empty. Pass at least one, as {'name': (arguments, expected)}.")
    subject = getattr(function, "__name__", "the function")
    for name, (arguments, expected) in cases.items():
        try:
            result = function(*copy.deepcopy(arguments))
            if _agree(result, expected):
                continue
            outcome = f"returned {_show(result)}"
        except Exception as error:
            outcome = f"raised {type(error).__name__}: {error}"
        print(f"{subject} fails on this case: {name}")
        print(f"  given    {', '.join(map(_show, arguments))}")
        print(f"  expected {_show(expected)}")
        print(f"  it {outcome}")
        return False
    print(f"{subject} passes all {len(cases)} cases")
    return True


def _agree(result: Any, expected: Any) -> bool:
    result, expected = _plain(result), _plain(expected)
    if isinstance(expected, list):
        same_length = isinstance(result, list) and len(result) == len(expected)
        return same_length and all(map(_agree, result, expected, strict=True))
    if isinstance(expected, int | float) and isinstance(result, int | float):
        if isinstance(expected, int) and isinstance(result, int):
            return result == expected
        return bool(np.isclose(float(result), float(expected), rtol=1e-6, atol=1e-9))
    return bool(result == expected)


def _plain(value: Any) -> Any:
    """Return the value with Python lists and numbers in place of arrays and tuples."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _show(value: Any) -> str:
    return reprlib.repr(_plain(value))
