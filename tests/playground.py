"""A small book for the tests of Run and Edit, and what a reader does with its blocks."""

from playwright.sync_api import expect
from project import python

PATIENCE = 180_000  # milliseconds after which a run is taken to have hung
BLOCKS = {
    "scratch": ("", "print('built')"),
    "first": ("", "slope = 2\nprint('slope', slope)"),
    "second": ("continuation", "ys = [slope * x for x in range(3)]\nassert ys[-1] == 4\nprint(ys)"),
    "plot": (
        "continuation fold",
        "import matplotlib.pyplot as plt\n\nfig, ax = plt.subplots()\n"
        "ax.plot(ys, marker='o', label='line')\nax.fill_between([0, 2], 1, hatch='/', alpha=0.3)\n"
        "ax.imshow([[0, 1]], extent=(0, 1, 0, 1), aspect='auto')\n"
        "ax.set(xlabel='$x^2$', xlim=(0, 2), ylim=(0, 9))\n"
        "ax.legend()\nplt.show()",
    ),
    "last": ("continuation", "print(sum(ys))"),
    "starter": ("", "def double(x):\n    return ..."),
    "checker": ("continuation fold", "print('Correct' if double(2) == 4 else 'Not yet')"),
}
FIGURE = '```text\nnot Python\n```\n\n!!! figure "A rising line."\n    It rises.\n\n'


def write_book(project):
    blocks = (
        python(code, f'{{.python {flags} title="{title}"}}') + FIGURE * (title == "plot")
        for title, (flags, code) in BLOCKS.items()
    )
    project.write("index.md", "# Playground\n\n" + "".join(blocks))
    project.write("reference.md", "::: sl_core.error_rate\n    options: {separate_signature: true}")


class Block:
    def __init__(self, root):
        self.root = root
        self.status = root.get_by_role("status")
        self.output = root.locator(".output:not(.run-error)")
        self.errors = root.locator(".run-error")
        self.editor = root.get_by_role("textbox", name="Python code")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def write(self, code):
        if not self.editor.count():
            self.button("Edit").click()
        self.editor.fill(code)

    def run(self, code=None):
        """Press Run, on new code if it is given, and return the verdict."""
        if code:
            self.write(code)
        self.button("Run").click()
        return self.verdict()

    def verdict(self):
        expect(self.button("Run")).to_be_visible(timeout=PATIENCE)
        return self.status.text_content()


def without_python(page):
    """Give the page an idle worker, for a test that presses Edit and runs nothing."""
    page.route("**/run/worker.js", lambda route: route.fulfill(content_type="text/javascript"))
    return page


def block(page, title):
    return Block(page.locator(".block[data-chain]").nth(list(BLOCKS).index(title)))
