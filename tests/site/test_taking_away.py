"""The real book's downloads, run as a reader would run them: in a folder of their own."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from math_core import LatexToMathML
from project import CHAPTERS, NOTEBOOKS, sampled

from _tooling.book import read
from _tooling.exercises import exercises
from _tooling.prose import formulas

DOWNLOADS = [f"{path.stem}.ipynb" for path in CHAPTERS + NOTEBOOKS]
DOWNLOADS += [f"{path.stem}.py" for path in CHAPTERS]
IN_A_NEW_KERNEL = (
    "import sys, nbclient, nbformat; nbclient.execute(nbformat.read(sys.argv[1], 4), timeout=120)"
)


@pytest.fixture(scope="module")
def runs(request, site, tmp_path_factory):
    """Run each download that this session has selected once, one to a core."""

    def run(name, folder):
        shutil.copy(site / "downloads" / name, folder)
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        if name.endswith(".py"):
            command, settings = [name], {"MPLBACKEND": "agg"}
        else:
            command = ["-c", IN_A_NEW_KERNEL, name]
            settings = dict.fromkeys(["IPYTHONDIR", "JUPYTER_DATA_DIR"], str(folder / ".jupyter"))
        return subprocess.run(
            [sys.executable, *command],
            cwd=folder,
            env=environment | settings,
            capture_output=True,
            timeout=600,
        )

    tests = [item for item in request.session.items if "runs" in item.fixturenames]
    names = [test.callspec.params["name"] for test in tests if test.module is request.module]
    folders = [tmp_path_factory.mktemp("reader") for _ in names]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(names, pool.map(run, names, folders), strict=True))


@pytest.mark.parametrize("name", sampled(DOWNLOADS))
def test_a_download_runs_from_top_to_bottom(runs, name):
    assert runs[name].returncode == 0, runs[name].stderr.decode(errors="replace")


@pytest.mark.parametrize("path", CHAPTERS + NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_has_all_but_the_solutions_and_none_of_our_markup(site, path):
    page = read(path)
    cells = nbformat.read(site / "downloads" / f"{path.stem}.ipynb", 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    wanted = [block.code for block in page.blocks if block not in page.solution_blocks()]
    assert len(code) == len(wanted) and all(map(str.endswith, code, wanted, strict=True))

    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert not re.findall(r"!!!|\?\?\?|=== |\{\{ |&#\d|FENCEATLINE|\]\((?!http).*?\.md", prose)
    assert prose.count("### Exercise ") == len(list(exercises(page.prose)))
    assert prose.count("**Figure ") and prose.count("**Lab.**") == len(page.labs)
    for _, tex in formulas(prose):
        LatexToMathML().convert_with_local_state(tex, displaystyle=False)  # knows no macro of ours
