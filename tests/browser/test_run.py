"""What a run shows. The tests share one page, so that Python starts once."""

import pytest
from playground import PATIENCE, block
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

PICTURE = "figure.drawn [role=img]"
PYPLOT = "import matplotlib.pyplot as plt\n"

# Versions of matplotlib place things a pixel or two apart, so figures are compared by their paint.
LOOK = """picture => {
    const svg = [...picture.querySelectorAll("svg")].find(each => each.checkVisibility());
    const follow = (_, id) => document.getElementById(id)?.localName;
    const paints = [...svg.querySelectorAll(":is(path, use, image):not(defs > *)")].map(shape => {
        const { fill, fillOpacity, stroke, strokeWidth, clipPath } = getComputedStyle(shape);
        const target = shape.getAttribute("href")?.replace(/^#(.*)/, follow).slice(0, 14);
        const paint = [shape.localName, target, fill, fillOpacity, stroke, strokeWidth, clipPath];
        return paint.join().replace(/url\\("#(.*?)"\\)/g, follow);
    });
    return { paints, size: [svg.clientWidth, svg.clientHeight] };
}"""


@pytest.fixture(scope="module")
def shared_page(visiting, playground, allow_pyodide):
    with visiting(playground) as visit:
        page = visit("")
        allow_pyodide(page)
        yield page


@pytest.fixture
def page(shared_page):
    yield shared_page
    shared_page.set_viewport_size({"width": 1280, "height": 900})
    for name in ["Stop", "Reset"]:
        while (buttons := shared_page.get_by_role("button", name=name, exact=True)).count():
            buttons.first.click()


@pytest.fixture
def scratch(page):
    return block(page, "scratch")


def test_a_run_replaces_the_output_and_reset_brings_it_back(scratch):
    assert scratch.run("import sys\nprint(sys.platform)") == "Done."
    expect(scratch.output).to_have_text(["emscripten"])
    scratch.button("Reset").click()
    expect(scratch.output).to_have_text(["built"])
    expect(scratch.root.locator("code")).to_be_visible()
    expect(scratch.editor).to_have_count(0)
    expect(scratch.button("Run")).to_be_focused()


def test_the_browsers_lapack_takes_the_infinite_border_of_the_fast_path(scratch):
    code = (
        "import numpy as np\nfrom sl_core.solvers.small import small_fits\n"
        "X = np.random.default_rng(0).normal(size=(1, 99, 30))\n"
        "print(small_fits(X, X.sum(axis=2), [0.0]).plane(0).w.sum().round(9))"
    )
    assert scratch.run(code) == "Done."
    expect(scratch.output).to_have_text(["30.0"])


def test_earlier_blocks_run_first_with_their_edits(page):
    block(page, "first").write("slope = 5\nprint('steep')")
    assert block(page, "last").run() == "Done, but an assert failed in an earlier block."
    expect(block(page, "first").output).to_have_text("steep")
    expect(block(page, "last").output).to_have_text("15")


def test_the_figure_of_an_untouched_earlier_block_is_not_drawn_again(page):
    built = page.locator(PICTURE).inner_html()
    block(page, "last").run("print(plt.get_fignums(), fig.canvas.get_default_filetype())")
    expect(block(page, "last").output).to_have_text("[] png")  # drawing makes that "svg"
    assert page.locator(PICTURE).inner_html() == built


def test_a_run_starts_with_no_names(scratch):
    scratch.run("kept = 1")
    scratch.run("print(kept)")
    expect(scratch.errors).to_contain_text("NameError")


@pytest.mark.parametrize(
    ("scheme", "width"), [("default", 375), ("default", 1280), ("slate", 1280)]
)
def test_a_redrawn_figure_looks_like_the_built_one(page, scheme, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
    built = page.locator(PICTURE).evaluate(LOOK)
    assert block(page, "second").run() == "Done. No assert failed."
    expect(page.locator(PICTURE)).to_have_accessible_name(
        "Redrawn by your run. In the book: A rising line."
    )
    redrawn = page.locator(PICTURE).evaluate(LOOK)
    assert redrawn["paints"] == built["paints"]
    assert redrawn["size"] == pytest.approx(built["size"], rel=0.02)


def test_an_edit_redraws_the_folded_figure_even_past_a_failed_assert(page):
    second, line = block(page, "second"), page.locator(f"{PICTURE} path[style*='1.8']").first
    built = page.locator(PICTURE).inner_html()
    second.run()
    before = line.get_attribute("d")
    verdict = second.run("assert slope > 2, 'too flat'\nys = [0, 8, 1]")
    assert verdict == "Done, but an assert failed in this block."
    assert second.errors.text_content() == (
        "Line 1: assert slope > 2, 'too flat'\nAssertionError: too flat"
    )
    assert line.get_attribute("d") != before
    expect(block(page, "last").button("Reset")).to_be_hidden()
    second.button("Reset").click()
    assert page.locator(PICTURE).inner_html() == built


def test_a_run_goes_on_past_asserts_in_loops_and_asserts_that_raise(scratch):
    scratch.run("for i in range(2):\n    assert i\nassert [][0]\nprint('end')")
    expect(scratch.errors).to_contain_text(["AssertionError", "IndexError"])
    expect(scratch.output).to_have_text("end")


@pytest.mark.parametrize(
    ("code", "title", "where"),
    [("1 / 0", "second", "this block"), ("pass", "plot", "the folded block below")],
)
def test_a_figure_that_a_run_did_not_draw_fades(page, code, title, where):
    assert block(page, "second").run(code) == f"Ended by an error in {where}."
    expect(block(page, title).errors).to_be_visible()
    expect(page.locator(PICTURE)).to_have_css("opacity", "0.3")


def test_a_folded_checker_runs_after_its_starter(page):
    expect(block(page, "checker").output).to_have_text("Not yet")
    block(page, "starter").run("def double(x):\n    return 2 * x")
    expect(block(page, "checker").output).to_have_text("Correct")


@pytest.mark.parametrize(
    ("code", "start"),
    [
        ("def f():\n    1 / 0\nf()", "Line 3: f()\nLine 2: 1 / 0\nZeroDivisionError"),
        ("x = 1\nif x\n    pass", "Line 2: if x\nSyntaxError: expected ':'"),
        ("def f(): f()\nf()", "Line 2: f()\nLine 1: def f(): f()\nRecursionError"),
        ("def f(): assert 0\nf()\n1 / 0", "Line 2: f()\nLine 1: def f(): assert 0\nAssertionError"),
        ("import sl_core\nsl_core.Perceptron().predict([[1]])", "Line 2: sl_core.Perceptron()."),
        ("import absent", "Line 1: import absent\nModuleNotFoundError"),
        ("input()", "Line 1: input()\nOSError: input() does not work in the browser"),
        ("raise SystemExit(3)", "Line 1: raise SystemExit(3)\nSystemExit: 3"),
    ],
)
def test_an_error_shows_the_readers_lines_only(scratch, code, start):
    assert scratch.run(code) == "Ended by an error in this block."
    assert scratch.errors.text_content().startswith(start)
    assert ".py" not in scratch.errors.text_content()


def test_an_error_in_an_earlier_block_is_shown_there(page):
    block(page, "first").write("print('so far')\nslope = oops")
    assert block(page, "last").run() == "Ended by an error in an earlier block."
    expect(block(page, "first").output).to_have_text("so far")
    expect(block(page, "first").errors).to_contain_text("Line 2: slope = oops")
    expect(block(page, "first").errors).to_be_in_viewport()


def test_endless_output_is_cut(scratch):
    scratch.run("while True:\n    print('again')")
    assert scratch.output.text_content() == ("again\n" * 4000)[:20_000]
    expect(scratch.errors).to_contain_text("output was cut")


def test_output_and_errors_stay_text(scratch):
    markup = "<b>bold</b> &amp;"
    scratch.run(f"print({markup!r})\nraise ValueError({markup!r})")
    expect(scratch.output).to_have_text(markup)
    expect(scratch.errors).to_contain_text(f"ValueError: {markup}")
    expect(scratch.root.locator("b")).to_have_count(0)


def test_a_figure_keeps_nothing_but_shapes_and_paint(scratch):
    svg = (
        '<svg onload="go()" style="position: fixed; fill: url(own.svg#a)"><script>go()</script>'
        '<style>p {}</style><foreignObject><p/></foreignObject><image href="own.png"/>'
        '<a href="javascript:go()"><path id="figure-1" d="M 0 0" onclick="go()" '
        'style="stroke: red" fill="URL(own.svg)"><set attributeName="d"/></path></a></svg>'
    )
    scratch.run(f"{PYPLOT}from _tooling import figures\nfigures._shown.append(dict(wide={svg!r}))")
    drawn = scratch.root.get_by_role("img", name="A figure drawn by your code")
    name = drawn.locator("path").get_attribute("id")
    assert name != "figure-1"
    assert drawn.inner_html() == (
        f'<svg><image></image><path id="{name}" d="M 0 0" style="stroke: red;"></path></svg>'
    )


def test_a_failed_run_leaves_no_figure_or_style_to_the_next(scratch):
    scratch.run(f"{PYPLOT}plt.rc('font', size=30)\nplt.plot()\nplt.show()\nplt.plot()\n1 / 0")
    scratch.run(f"{PYPLOT}print(plt.rcParams['font.size'])\nplt.plot([1, 2])")
    expect(scratch.output).to_have_text("10.0")
    expect(scratch.root.get_by_role("img", name="A figure drawn by your code")).to_have_count(1)


def test_a_figure_too_large_for_the_page_is_refused(scratch):
    scratch.run(f"{PYPLOT}plt.plot(range(20_000), 'o')")
    expect(scratch.errors).to_contain_text("Draw fewer points")


def test_stop_ends_a_loop_and_what_waits_for_it(page, scratch):
    scratch.write("print('looping')\nwhile True:\n    pass")
    scratch.editor.press("Control+Enter")
    expect(scratch.output).to_have_text("looping", timeout=PATIENCE)
    waiting = block(page, "first")
    waiting.button("Run").click()
    expect(waiting.status).to_have_text("Waiting for Python…")
    scratch.button("Stop").click()
    assert scratch.verdict() == waiting.verdict() == "Stopped."
    expect(scratch.output).to_have_text("looping")
    assert waiting.run() == "Done."
