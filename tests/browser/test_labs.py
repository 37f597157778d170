"""Every lab, in its chapter. What it shows must be what its module computes with sl_core."""

import gzip
import re
from functools import cache
from importlib import import_module
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from project import PAGES, ROOT

from _tooling.book import read
from _tooling.lab import Choice, Flips, Player, Sample
from _tooling.labs import modules

pytestmark = pytest.mark.browser
every_lab = pytest.mark.parametrize("name", modules())

SHOWN = """(lab, parts) => Object.entries(parts).map(([part, pieces]) => {
    const wanted = Object.assign(document.createElement("div"), { innerHTML: pieces.join("") });
    const byMaterial = / class="focus-visible"| data-focus-visible-added=""/g;
    return [lab.querySelector(`.lab-${part}`).innerHTML.replace(byMaterial, ""), wanted.innerHTML];
})"""
LAYOUT = """lab => [...lab.querySelectorAll(".plot, .lab-controls")].map(part => {
    const box = part.getBoundingClientRect(), origin = lab.getBoundingClientRect();
    return [box.x - origin.x, box.y - origin.y, box.width, box.height].map(Math.round);
})"""


@cache
def homes():
    return {name: path for path in PAGES for name in read(path).labs}


class Reader:
    """Works a lab, and keeps its own account of where the controls should stand."""

    def __init__(self, visit, name, query="", **options):
        self.name, self.module = name, import_module(f"_labs.{name}")
        self.controls = self.module.CONTROLS
        self.start = {key: control.start for key, control in self.controls.items()}
        self.at = dict(self.start)
        assert name in homes(), f'no page says !!! lab "{name}"'
        url = homes()[name].relative_to(ROOT / "docs").as_posix().removesuffix(".md")
        self.page = visit(f"{url}/{query}#lab-{name}", **options)
        self.lab = self.page.locator(f"#lab-{name}")
        if options.get("java_script_enabled", True):
            self.wait()

    def wait(self):
        self.page.wait_for_selector(f"#lab-{self.name}.live")

    def button(self, words):
        return self.lab.get_by_role("button", name=words, exact=True)

    def view(self):
        """Return what should show. A player that is past the end of its run falls back to it."""
        while not (
            view := self.module.view(**{k: self.controls[k].values[i] for k, i in self.at.items()})
        ):
            self.at[next(k for k, c in self.controls.items() if isinstance(c, Player))] -= 1
        return view

    def check(self, **moved):
        self.at |= moved
        view = self.view()
        numbers = self.lab.locator("dd").all_text_contents()
        assert len(numbers) == len(view.readout) > 0
        for shown, computed in zip(numbers, view.readout.values(), strict=True):
            assert "$" in computed or shown.replace("−", "-") == computed.replace("−", "-")
        for shown, computed in self.lab.evaluate(SHOWN, view.html()):
            assert shown == computed, self.at

    def work(self, key):
        """Move one control by keyboard, and yield the index that it should be at each time."""
        control, field = self.controls[key], self.lab.locator(f"[data-control={key}]")
        count = len(control.values)
        if isinstance(control, Flips):
            for n in range(self.lab.locator("[data-flip]").count()):
                self.lab.locator(f"[data-flip='{n}']").press("Space")
                expect(self.lab.locator(":focus")).to_have_attribute("data-flip", str(n))
                labels = list(control.values[self.at[key]])
                labels[n] *= -1
                yield control.values.index(tuple(labels))
        elif isinstance(control, Sample):
            for _ in range(2 if count > 2 else 1):
                field.get_by_role("button").press("Enter")
                yield self.at[key] + 1
        elif isinstance(control, Choice):
            for _ in range(count - 1):
                field.get_by_role("radio", checked=True).press("ArrowRight")
                yield (self.at[key] + 1) % count
        else:
            slider = field.get_by_role("slider", name=re.compile(r"\S"))
            for stroke, index in [("Home", 0), ("ArrowRight", 1), ("End", count - 1)]:
                slider.press(stroke)
                yield index


@every_lab
def test_each_control_the_address_and_reset_give_what_the_module_computes(visit, name):
    reader = Reader(visit, name)
    reader.check()
    layout = reader.lab.evaluate(LAYOUT)
    for key in reader.controls:
        seen = {str(reader.view().html())}
        for index in reader.work(key):
            reader.check(**{key: index})
            seen.add(str(reader.view().html()))
            assert reader.lab.evaluate(LAYOUT) == layout, "the panels or the controls moved"
        assert len(seen) > 1, f"{key} changes nothing"

    def wait_for_address():
        moved = {k: i for k, i in reader.at.items() if i != reader.start[k]}
        query = {f"{name}.{k}": reader.controls[k].words[i] for k, i in moved.items()}
        reader.page.wait_for_url(lambda url: dict(parse_qsl(urlsplit(url).query)) == query)

    wait_for_address()
    reader.page.reload()
    reader.wait()
    reader.check()
    reader.button("Reset").click()
    reader.check(**reader.start)
    wait_for_address()


@every_lab
def test_a_lab_fits_a_phone_and_bad_values_in_the_address_leave_the_defaults(visit, name):
    query = "&".join(f"{name}.{key}=<b>9" for key in import_module(f"_labs.{name}").CONTROLS)
    reader = Reader(visit, name, f"?{query}", width=375, has_touch=True, color_scheme="dark")
    reader.check()
    sizes = reader.lab.locator("span, dt, dd, button, input[type=range]").evaluate_all(
        """parts => parts.map(part => [part.getBoundingClientRect().toJSON(),
            parseFloat(getComputedStyle(part).fontSize), part.matches("button, input")])"""
    )
    for box, type_size, is_target in sizes:
        assert 0 <= box["left"] <= box["right"] <= 375
        assert type_size >= 12
        assert not is_target or min(box["width"], box["height"]) >= 24


@every_lab
def test_the_data_are_small(site, name):
    assert len(gzip.compress((site / f"assets/labs/{name}.json").read_bytes())) < 150_000


def test_pla_steps_plays_to_its_end_and_rewinds(visit):
    reader = Reader(visit, "pla", has_touch=True)
    for words, update in [("Step", 2), ("Step", 3), ("Back", 2), ("Rewind", 0), ("Back", 0)]:
        reader.button(words).tap()
        reader.check(update=update)

    reader.page.clock.install()
    reader.page.clock.pause_at("2100-01-01")
    reader.button("Play").click()
    reader.page.clock.run_for(1000)
    reader.button("Pause").click()
    reader.page.clock.run_for(1000)
    reader.check(update=2)
    reader.button("Play").click()
    reader.page.clock.run_for(60_000)
    expect(reader.lab.get_by_role("status")).to_contain_text("PLA stops")
    reader.button("Play").click()
    reader.check(update=0)


def test_a_tap_flips_a_point(visit):
    lab = Reader(visit, "shattering", width=375, has_touch=True).lab
    lab.get_by_role("button", name="Flip point 1, now +1").tap()
    expect(lab.get_by_role("button", name="Flip point 1, now −1")).to_be_visible()


def test_an_update_past_the_end_of_the_run_is_a_bad_value_and_the_good_ones_are_kept(visit):
    Reader(visit, "pla", "?pla.update=60&pla.sample=3").check(sample=2)


def test_full_screen_enlarges_the_picture_and_the_type(visit):
    reader = Reader(visit, "pla", width=1600)
    plot, tick = reader.lab.locator(".plot").first, reader.lab.locator(".tick").first
    before = [part.bounding_box()["height"] for part in (plot, tick)]
    reader.button("Full screen").click()
    expect(reader.button("Leave full screen")).to_be_visible()
    assert plot.bounding_box()["height"] > 1.3 * before[0]
    assert tick.bounding_box()["height"] > 1.2 * before[1]
    reader.button("Leave full screen").click()
    expect(reader.button("Full screen")).to_be_visible()


@pytest.mark.parametrize(("media", "scripts"), [("screen", False), ("print", True)])
def test_a_still_picture_stands_in_without_javascript_and_in_print(visit, media, scripts):
    reader = Reader(visit, "pla", java_script_enabled=scripts)
    reader.page.emulate_media(media=media)
    reader.check()
    expect(reader.lab.get_by_role("img", name=reader.module.ALT)).to_be_visible()
    expect(reader.lab.locator(":is(button, input):visible")).to_have_count(0)


def test_a_lab_that_cannot_load_says_so_and_keeps_its_picture(visit):
    reader = Reader(visit, "pla")
    reader.page.route("**/pla.json", lambda route: route.fulfill(body="cut short"))
    reader.page.reload()
    expect(reader.lab.get_by_role("status")).to_contain_text("could not load")
    expect(reader.lab.locator(".plot").first).to_be_visible()
    expect(reader.button("Play")).to_be_disabled()
