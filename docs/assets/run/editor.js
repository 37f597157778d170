// A code editor: a plain text area, whose own letters are invisible, over a coloured copy of them.

import { element } from "./dom.js";
import { highlight } from "./highlight.js";

const INDENT = "    ";
const RUN_KEY = /Mac|iPad|iPhone/.test(navigator.platform) ? "⌘" : "Ctrl";

let editors = 0;

/** Return the editor's `box`, its text `area`, and the `hint` that names its keys. */
export function editor(code, { onChange, onRun, onLeave }) {
  const hint = element(
    "span",
    { class: "run-hint", id: `run-hint-${++editors}` },
    `${RUN_KEY}+Enter runs, Tab indents, Esc leaves`,
  );
  const area = element("textarea", {
    "aria-label": "Python code",
    "aria-describedby": hint.id,
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
    tabindex: -1, // Tab indents here, so it must not lead here. The Edit button does.
    wrap: "off",
  });
  const numbers = element("div", { class: "run-numbers", "aria-hidden": "true" });
  const colours = element("div", { "aria-hidden": "true" });
  const sheet = element("div", { class: "run-sheet" }, colours, area);

  const paint = () => {
    numbers.textContent = area.value.split("\n").map((_, i) => i + 1).join("\n");
    colours.replaceChildren(highlight(`${area.value}\n`));
    area.scrollTo(0, 0); // it scrolls if its text outgrows it before the copy has caught up
  };
  area.value = code;
  area.setSelectionRange(0, 0);
  paint();

  area.addEventListener("input", () => {
    paint();
    onChange();
  });
  area.addEventListener("keydown", (event) => {
    const command = event.ctrlKey || event.metaKey;
    if (event.isComposing || event.altKey) return;
    if (event.key === "Enter" && command) onRun();
    else if (command) return;
    else if (event.key === "Escape") onLeave();
    else if (event.key === "Enter") newLine(area);
    else if (event.key === "Tab") tab(area, event.shiftKey);
    else if (event.key === "Backspace" && inIndentation(area)) tab(area, true);
    else return;
    event.preventDefault();
  });
  return { box: element("div", { class: "run-editor" }, numbers, sheet), area, hint };
}

/** Return the text between the start of the line and the selection. */
function beforeCaret(area) {
  return area.value.slice(0, area.selectionStart).split("\n").at(-1);
}

function inIndentation(area) {
  return area.selectionStart === area.selectionEnd && /^( {4})+$/.test(beforeCaret(area));
}

function newLine(area) {
  const line = beforeCaret(area);
  const opens = /^[^#]*[:([{]\s*(#.*)?$/.test(line);
  type(`\n${line.match(/^ */)[0]}${opens ? INDENT : ""}`);
}

/** Move the selected lines by one level. With nothing selected, Tab goes to the next stop. */
function tab(area, outwards) {
  const { value, selectionStart: start, selectionEnd: end } = area;
  const column = beforeCaret(area).length;
  if (start === end && !outwards) return type(INDENT.slice(column % INDENT.length));

  const first = start - column;
  const last = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
  const lines = value.slice(first, last);
  const moved = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
  if (moved === lines) return;
  area.setSelectionRange(first, last);
  type(moved);
  const caret = Math.max(first, end + moved.length - lines.length);
  area.setSelectionRange(start === end ? caret : first, caret);
}

/** Replace the selection. Only execCommand does so and keeps the browser's undo. */
function type(text) {
  document.execCommand(text ? "insertText" : "delete", false, text);
}
