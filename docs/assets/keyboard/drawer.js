// Lets the keyboard work the navigation of a narrow screen. The theme makes it of sliding panels,
// each opened by a <label> for a hidden checkbox, and clicks a focused label on Enter.

const narrow = matchMedia("(max-width: 76.234375em)");
const drawer = document.getElementById("__drawer");
const opener = document.querySelector(".md-header [for=__drawer]");
const sidebar = document.querySelector(".md-sidebar--primary");
const labels = [opener, ...sidebar.querySelectorAll("label:not([for=__drawer])")];

/** Leave to Tab only what is in sight, and return the panel in front. */
function update() {
  const panels = [...sidebar.querySelectorAll(".md-nav--primary, :checked ~ nav")];
  const front = panels.findLast((panel) => panel.offsetWidth);
  sidebar.inert = narrow.matches && !drawer.checked;
  opener.ariaExpanded = drawer.checked;
  for (const label of labels) label.role = narrow.matches ? "button" : null;
  // A list that scrolls would be a stop of its own.
  for (const control of sidebar.querySelectorAll("a, ul, label:not([for=__drawer])")) {
    const inSight = narrow.matches ? control.closest("nav") === front : control.matches("a");
    control.tabIndex = inSight && !control.matches("ul") ? 0 : -1;
  }
  return front;
}

Object.assign(opener, { tabIndex: 0, ariaLabel: "Navigation" });
update();
narrow.addEventListener("change", update);

addEventListener("change", ({ target }) => {
  if (target !== drawer && !sidebar.contains(target)) return;
  update().querySelector("[tabindex='0']").focus({ preventScroll: true });
});
addEventListener("focusin", ({ target }) => {
  if (drawer.checked && !sidebar.contains(target)) drawer.click();
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && drawer.checked) opener.focus();
  if (event.key === " " && labels.includes(event.target)) {
    event.preventDefault();
    event.target.click();
  }
});
