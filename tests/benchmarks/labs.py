"""How long a lab takes to redraw in the browser."""

# Works each control in turn. A time runs from the event until the next frame has been painted.
MEASURE = """async (lab) => {
  const frame = () => new Promise(requestAnimationFrame);
  const task = () => new Promise((done) => setTimeout(done));
  const selector = "input, [data-action=draw], [data-flip]";
  const times = [];
  for (let i = 0; i < lab.querySelectorAll(selector).length; i++) {
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      const control = lab.querySelectorAll(selector)[i];
      if (!control || control.checked) continue;
      await frame();
      await task();
      const started = performance.now();
      if (control.type === "range") {
        control.value = Math.round(share * control.max);
        control.dispatchEvent(new Event("input", { bubbles: true }));
      } else control.click();
      await frame();
      await task();
      times.push(performance.now() - started);
    }
  }
  return times;
}"""


def redraw_times(page, name):
    """Return milliseconds, one to a move of a control, given a Playwright page with that lab.

    Each includes the wait for the next frame, which at 60 Hz is up to 17 ms.
    """
    lab = page.locator(f"#lab-{name}")
    lab.scroll_into_view_if_needed()
    page.wait_for_selector(f"#lab-{name}.live")
    return lab.evaluate(MEASURE)
