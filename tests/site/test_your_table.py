"""The worked example for a reader's own table, on tables as people save them."""

import numpy as np
import pandas as pd
import pytest
from project import ROOT

from _tooling.book import read

CELLS = [block.code for block in read(ROOT / "docs/notebooks/your-table.md").blocks]
SETTINGS = {"TARGET": "rent", "NUMBERS": ["area"], "CATEGORIES": ["town"], "DECIMAL": "."}
PLAIN = "town,area,rent\nForlì,40.5,600\nPadova,,750\n,-1.5,900\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the cells on a file, as far as the one that holds `until`, and give their names."""
    monkeypatch.chdir(tmp_path)

    def run(content, until="table = load(FILE)", **settings):
        file = tmp_path / "mine.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        names = {}
        for code in CELLS:
            if "plt.show()" not in code:
                exec(code, names)
            if code.startswith("FILE = "):
                names |= SETTINGS | {"FILE": file} | settings
            if until in code:
                return names
        pytest.fail(f"no cell holds {until!r}")

    return run


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (PLAIN, {}),
        (PLAIN.replace(",", ";").replace(".", ","), {"DECIMAL": ","}),
        (PLAIN.replace("40.5", '"40,5"').replace("-1.5", '"-1,5"'), {"DECIMAL": ","}),
        (PLAIN.replace(",", "\t"), {}),
        (PLAIN.replace(",", " , "), {}),
        (PLAIN.replace("town,area,rent", '"town","area","rent"'), {}),
        ("\N{BYTE ORDER MARK}" + PLAIN.replace("\n", "\r\n"), {}),
        ("Flats, 2026\n\n" + PLAIN.replace("\n", "\n,,\n"), {}),
        (PLAIN.replace(",,", ",N/A,").replace("-", "−").replace("Padova", "PADOVA"), {}),
        (PLAIN.encode("cp1252"), {"ENCODING": "cp1252"}),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(run, content, settings):
    table = run(content, **settings)["table"]
    assert list(table["town"]) == ["forlì", "padova", "unknown"]
    np.testing.assert_array_equal(
        table[["area", "rent"]], [[40.5, 600], [np.nan, 750], [-1.5, 900]]
    )


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (PLAIN, {"DECIMAL": ","}, "Row 2: area is '40.5'.*DECIMAL"),
        ("Flats\n" + PLAIN.replace("750", '"1,750"'), {}, "Row 4: rent is '1,750'.*thousands"),
        (PLAIN.replace("750", "750 €"), {}, "Row 3: rent is '750 €'.*units"),
        (PLAIN.replace("40.5", "40,5"), {}, "Row 2 has 4 cells and the header 3"),
        (PLAIN.replace("750", '"750'), {}, "Row 3 has a stray quote"),
        (PLAIN + "Total,,\n", {}, "Row 5 looks like a total"),
        (PLAIN + "Totale,39,2250\n", {}, "Row 5 looks like a total"),
        (PLAIN.replace("rent", "Rent"), {}, "No line names the column 'rent'.*Rent"),
        (PLAIN.replace("town", "area"), {}, "must name 'area' once"),
        (PLAIN.encode("cp1252"), {}, "is not utf-8-sig text"),
        (PLAIN, {"NUMBERS": ["rent"]}, "The target cannot be an input"),
        ("town,area,rent\n", {}, "'rent' has no values"),
        ("", {}, "No line names"),
        (PLAIN, {"until": "known = "}, "Only 3 rows have a target"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_with_the_cause(run, content, settings, message):
    with pytest.raises(ValueError, match=message):
        run(content, **settings)


@pytest.mark.parametrize("settings", [{}, {"CATEGORIES": []}])
def test_the_whole_notebook_learns_from_another_table(run, settings):
    rng = np.random.default_rng(0)
    area = rng.uniform(30, 120, 80)
    flats = pd.DataFrame({"town": rng.choice(["a", "b"], 80), "area": area})
    flats["rent"] = 10 * area + rng.normal(0, 20, 80)
    flats.loc[0, "rent"] = None
    names = run(flats.to_csv(index=False), until="sl.learning_curve", **settings)
    assert names["winner"] == "ridge"
    assert 10 < names["squares"].mean() ** 0.5 < 35  # the noise is 20
