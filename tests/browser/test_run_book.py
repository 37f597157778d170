"""Every block of the book and every example of the library, in Pyodide.

Opening a page would start Python anew, so one page runs them all, through the class that the Run
button uses. Each chain runs once, and two Pythons share the work.
"""

import ast

import pytest
from playground import PATIENCE
from project import PAGES, ROOT

from _tooling.book import read
from _tooling.page import parse

pytestmark = pytest.mark.browser


def docstrings(path):
    kinds = (ast.Module, ast.ClassDef, ast.FunctionDef)
    nodes = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, kinds)]
    return [parse(text) for text in map(ast.get_docstring, nodes) if text and "```" in text]


def chains(pages):
    """Give each whole chain, as the code of its blocks and the figures that they must draw."""
    return [
        [{"code": block.code, "figures": len(page.figures_under(block))} for block in chain]
        for page in pages
        for chain in {page.chain(last)[0]: page.chain(last) for last in page.blocks}.values()
    ]


PAGE_CHAINS = {path: chains([read(path)]) for path in PAGES}
EXAMPLES = {path: chains(docstrings(path)) for path in sorted(ROOT.glob("sl_core/**/*.py"))}
CHAINS = {
    path.relative_to(ROOT).as_posix(): found
    for path, found in (PAGE_CHAINS | EXAMPLES).items()
    if found
}
# No page takes these paths, and Pyodide's indices have 32 bits. A subclass fits round by round.
BATCHES = """
import numpy as np
import sl_core as sl

def compare(kind, source, n, rounds, **params):
    class Looped(kind):
        def fit(self, X, y):
            return super().fit(X, y)

    ours, plain = (sl.learning_curve(m(**params), source, [n], rounds, 0) for m in (kind, Looped))
    assert np.allclose(ours.e_in.values, plain.e_in.values)
    assert np.allclose(ours.e_out.values, plain.e_out.values)

for kind in sl.KNeighborsRegressor, sl.KNeighborsClassifier, sl.RidgeCV, sl.PolynomialRegression:
    for d in 1, 2:
        oracle = sl.Oracle(lambda X: np.sign(np.sin(9 * X[:, 0])), inputs=sl.Uniform(d))
        compare(kind, oracle, 20, 12)

X = np.random.default_rng(0).normal(size=(3000, 3))
y = X[:, 0] > 0
compare(sl.KNeighborsClassifier, (X[:300], y[:300]), 200, 60)
compare(sl.KNeighborsClassifier, (X, y), 2100, 60)
compare(sl.Perceptron, (X, y), 8, 30)
compare(sl.Pocket, (X, y), 8, 30, max_updates=20)
compare(sl.LinearRegression, (np.column_stack([y, ~y, X[:, 1]]), X[:, 2]), 30, 12)
years = np.column_stack([np.arange(3000) % 30 + 1990, y, ~y])
compare(sl.PolynomialRegression, (years, X[:, 2]), 30, 3, degree=4, alpha=1)
compare(sl.PolynomialRegression, (years[:, :1], X[:, 2]), 200, 4, degree=14, alpha=1)
"""
CHAINS["batched experiments"] = [[{"code": BATCHES, "figures": 0}]]

RUN_ALL = """async ([chains, patience]) => {
    const { Python } = await import(new URL("assets/run/python.js", location));
    const work = async (python) => {
        for (let chain; (chain = chains.find((other) => !other.results)); ) {
            const results = (chain.results = chain.map(() => ({ faults: [], figures: null })));
            const hung = setTimeout(() => python.stop(new Error("It hung.")), patience);
            let current = results[0];
            await python.run({ codes: chain.map((block) => block.code) }, (kind, value) => {
                if (kind === "block") (current = results[value]).faults = [];
                if (kind === "assert" || kind === "error") current.faults.push(value);
                if (kind === "figures") current.figures = value.length;
            }).catch((error) => current.faults.push(error.message));
            clearTimeout(hung);
        }
    };
    await Promise.all([work(new Python()), work(new Python())]);
    return chains.map((chain) => chain.results);
}"""


@pytest.fixture(scope="module")
def results(request, visiting, playground, allow_pyodide):
    """The results of each chain, by file, for the files that this session has selected."""
    tests = [item for item in request.session.items if "results" in item.fixturenames]
    names = [test.callspec.params["name"] for test in tests if test.module is request.module]
    with visiting(playground) as visit:
        page = visit("")
        allow_pyodide(page)
        selected = [chain for name in names for chain in CHAINS[name]]
        outcomes = iter(page.evaluate(RUN_ALL, [selected, PATIENCE]))
    return {name: [next(outcomes) for _ in CHAINS[name]] for name in names}


@pytest.mark.parametrize("name", CHAINS)
def test_every_block_runs_in_pyodide(results, name):
    for chain, outcomes in zip(CHAINS[name], results[name], strict=True):
        for block, outcome in zip(chain, outcomes, strict=True):
            assert not outcome["faults"], "\n\n".join([*outcome["faults"], block["code"]])
            if name.endswith(".md"):
                assert outcome["figures"] == block["figures"], block["code"]
