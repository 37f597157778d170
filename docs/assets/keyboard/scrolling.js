/** Lets the keyboard reach whatever is too wide for its column, and so scrolls sideways. */

const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});

// By then the theme has wrapped the tables, and formulas have their final width.
addEventListener("load", async () => {
  await document.fonts.ready;
  const wide = ".formula, .output, pre > code, .md-typeset__scrollwrap";
  for (const element of document.querySelectorAll(wide)) observer.observe(element);
});
