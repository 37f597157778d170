/** Checks a reader's answer against the one that the build computed. */

import { readNumber } from "./numbers.js";

const WORDS = { right: "✓ Right.", wrong: "✗ Not this." };

function judgeNumber(form) {
  const typed = form.querySelector("input").value;
  const [value, tolerance] = [Number(form.dataset.value), Number(form.dataset.tolerance)];
  const agrees = (number) => Math.abs(number - value) <= tolerance + 1e-12 * Math.abs(value);
  if (agrees(readNumber(typed))) return ["right"];
  if (/^\s*[1-9]\d{0,2}\.\d{3}\s*$/.test(typed) && agrees(1000 * readNumber(typed))) {
    throw new Error("Is that point a decimal point? Type thousands without one.");
  }
  return ["wrong", "Try again, or open the hint."];
}

function judgeChoice(form) {
  const picked = form.querySelector("input:checked");
  if (!picked) throw new Error("Pick an option first.");
  const explanation = picked.closest("label").nextElementSibling.cloneNode(true);
  return [picked.value === "True" ? "right" : "wrong", ...explanation.childNodes];
}

for (const form of document.querySelectorAll("form.answer")) {
  const status = form.querySelector("[role=status]");
  form.addEventListener("input", () => status.replaceChildren());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      const [verdict, ...why] = "value" in form.dataset ? judgeNumber(form) : judgeChoice(form);
      const word = Object.assign(document.createElement("strong"), { textContent: WORDS[verdict] });
      status.className = verdict;
      status.replaceChildren(word, " ", ...why);
    } catch (advice) {
      status.className = "unread";
      status.replaceChildren(advice.message);
    }
  });
}
