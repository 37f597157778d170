"""A page that starts with its imports made behaves as it does in a new process."""

import sys

import pytest
from project import python

from _tooling.errors import PageError
from _tooling.page import parse
from _tooling.processes import ENVIRONMENT, new_process, starter
from _tooling.runner import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(scope="module")
def fork():
    with starter(["import numpy, matplotlib"] * 3, cores=1) as start:
        yield start


def outcome(code, start):
    try:
        return run(parse(python("x = 1") + python(code)), "page.md", start)
    except PageError as error:
        return str(error).splitlines()[0]


def test_only_imports_that_many_pages_share_are_made(fork):
    code = "import sys\nprint('matplotlib.pyplot' in sys.modules, 'sklearn' in sys.modules)"
    assert outcome(code, fork)[-1].text == "True False"
    with starter(["import numpy"] * 2, cores=1) as start:
        assert outcome(code, start)[-1].text == "False False"


@pytest.mark.parametrize(
    "code",
    [
        "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\nplt.title('$x^2$')",
        "import os\nos.write(1, b'7\\n')\nprint(os.listdir(), hash('word'))",
        "open('mine.py', 'w').write('x = 5')\nimport mine\nprint(mine.x)",
        "input()",
        "import os\nos._exit(3)",
        "import os\nos.kill(os.getpid(), 9)",
        "import sys\nsys.exit(0)",
    ],
)
def test_the_outcome_is_the_same(fork, code):
    assert outcome(code, fork) == outcome(code, new_process)


def test_a_page_that_hangs_is_stopped_and_the_next_still_runs(fork, monkeypatch):
    monkeypatch.setenv("BOOK_TIME_LIMIT", "1")
    assert "past the time limit of 1 s" in outcome("while True: pass", fork)
    assert outcome("print(2)", fork)[-1].text == "2"


def test_pages_draw_different_numbers():
    with starter(["sklearn"] * 3, cores=1) as start:
        first, second = (outcome("import numpy\nprint(numpy.random.rand())", start) for _ in "ab")
    assert first[-1].text != second[-1].text


def test_a_broken_import_is_blamed_on_the_page_that_needs_it(tmp_path, monkeypatch):
    (tmp_path / "sklearn.py").write_text("raise ImportError('broken')")
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPATH", f"{ENVIRONMENT['PYTHONPATH']}:{tmp_path}")
    with starter(["sklearn"] * 3, cores=1) as start:
        assert outcome("print(1)", start)[-1].text == "1"
        assert "ImportError: broken" in outcome("import sklearn", start)


def test_no_page_sees_another(fork):
    code = "import numpy\nprint(hasattr(numpy, 'mark'))\nnumpy.mark = 1"
    assert [outcome(code, fork)[-1].text for _ in range(2)] == ["False", "False"]
