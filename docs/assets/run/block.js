// One Python block with its buttons: Run (which becomes Stop), Edit and Reset.

import { element } from "./dom.js";
import { editor } from "./editor.js";
import { Python } from "./python.js";
import { Results } from "./results.js";

const NARROW = 480; // pixels, as in figures.css

const python = new Python();

export class Block {
  #listing;
  #built;
  #editor = null;
  #running = false;
  #run = button("Run", (event) => event.detail < 2 && (this.#running ? python.stop() : this.run()));
  #edit = button("Edit", () => this.edit());
  #reset = button("Reset", () => this.reset());
  #status = element("span", { class: "run-status", role: "status" });
  #bar = element("div", { class: "run-bar" }, this.#run, this.#edit, this.#reset, this.#status);

  /** `chain` is the list of blocks that share names. The block adds itself to it. */
  constructor(root, chain) {
    this.chain = chain;
    this.index = chain.push(this) - 1;
    this.folded = root.querySelector(".folded") !== null;
    this.results = new Results(root);
    this.#listing = root.querySelector(".highlight");
    this.#built = this.#listing.querySelector("code");
    this.#listing.after(this.#bar);
    this.#refresh();
  }

  get code() {
    return this.#editor?.area.value ?? this.#built.textContent.trimEnd();
  }

  get #touched() {
    return this.#editor !== null || this.results.replaced;
  }

  /** The chain as far as this block, and on through the folded blocks that follow it. */
  get #blocks() {
    let end = this.index + 1;
    while (this.chain[end]?.folded) end++;
    return this.chain.slice(0, end);
  }

  async run() {
    if (this.#running) return;
    this.#running = true;
    this.#say("Waiting for Python…");
    const [verdict, failed] = await this.#execute(this.#blocks).catch((error) => [
      error.message,
      error.name !== "AbortError",
    ]);
    this.#running = false;
    this.#say(verdict, failed);
  }

  edit() {
    if (!this.#editor) {
      this.#editor = editor(this.code, {
        onChange: () => this.#changed(),
        onRun: () => this.run(),
        onLeave: () => this.#run.focus(),
      });
      this.#built.after(this.#editor.box);
      this.#bar.append(this.#editor.hint);
      this.#refresh();
      this.#prepare();
    }
    this.#editor.area.focus({ preventScroll: true });
  }

  /** Bring back the book's code, and the book's results from here to the end of the chain. */
  reset() {
    this.#editor?.box.remove();
    this.#editor?.hint.remove();
    this.#editor = null;
    this.chain.slice(this.index).forEach((block) => block.results.restore());
    this.#changed();
    this.#run.focus();
  }

  /** Start Python and make the book's imports while the reader types. A run reports any failure. */
  #prepare() {
    const codes = this.#blocks.map((block) => block.#built.textContent);
    python.run({ codes, importsOnly: true }, () => {}).catch(() => {});
  }

  /** Show the results as they come. Return a verdict, and whether it is a failure. */
  async #execute(blocks) {
    const codes = blocks.map((block) => block.code);
    // Earlier blocks that the reader has not touched keep the book's results, unless they fail.
    const firstShown = blocks.findIndex((block) => block === this || block.#touched);
    const layout = this.#bar.closest(".block").clientWidth > NARROW ? "wide" : "narrow";
    let current, shown, faults;

    await python.run({ codes, layouts: layout, firstShown }, (kind, value) => {
      if (kind === "status") return this.#say(value);
      if (kind === "block") {
        if (value === 0) {
          faults = {};
          blocks.slice(firstShown).forEach((block) => block.results.clear());
        }
        current = blocks[value];
        shown = value >= firstShown;
        return this.#say(value < this.index ? "Running the earlier blocks…" : "Running…");
      }
      if (kind === "figures") return shown && current.results.draw(value.map((svg) => svg[layout]));
      if (kind !== "text") {
        faults[kind] = current;
        if (!shown) current.results.clear();
        shown = true;
      }
      if (shown) current.results.write(kind, value);
    });

    const culprit = faults.error ?? faults.assert;
    const asserts = codes.slice(this.index).some((code) => /^\s*assert\b/m.test(code));
    if (!culprit) return [asserts ? "Done. No assert failed." : "Done.", false];
    const where = ["an earlier block", "this block", "the folded block below"][
      Math.sign(culprit.index - this.index) + 1
    ];
    if (!faults.error) return [`Done, but an assert failed in ${where}.`, true];
    if (culprit.index < this.index) culprit.results.reveal();
    return [`Ended by an error in ${where}.`, true];
  }

  /** Keep the copy buttons true to the code, and withdraw verdicts on code that is gone. */
  #changed() {
    for (const block of this.chain.slice(this.index)) {
      const above = this.chain.slice(0, block.index + 1);
      block.#listing.dataset.copy = above.map((link) => link.code).join("\n\n");
      if (!block.#running) block.#say("");
    }
  }

  #say(text, failed = false) {
    this.#status.textContent = text;
    this.#status.classList.toggle("run-failed", failed);
    this.chain.forEach((block) => block.#refresh());
  }

  #refresh() {
    this.#run.textContent = this.#running ? "Stop" : "Run";
    this.#bar.classList.toggle("run-busy", this.#running);
    this.#built.hidden = this.#editor !== null;
    this.#reset.hidden = !this.#touched;
    this.#reset.disabled = this.chain.some((block) => block.#running);
  }
}

function button(label, onClick) {
  const node = element("button", { type: "button" }, label);
  node.addEventListener("click", onClick);
  return node;
}
