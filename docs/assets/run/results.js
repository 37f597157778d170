// What stands under a block: the built output and figures, or those of the reader's last run.

import { element } from "./dom.js";
import { picture } from "./picture.js";

export class Results {
  #block;
  #builtOutput;
  #figures = new Map(); // each figure of the block, and its built picture
  #live = element("div", { class: "run-results" });

  constructor(block) {
    this.#block = block;
    this.#builtOutput = block.querySelector(".output");
  }

  adopt(figure) {
    this.#figures.set(figure, figure.querySelector("[role=img]"));
  }

  get replaced() {
    return this.#live.isConnected;
  }

  /** Make room for a run. The figures fade until it draws them. */
  clear() {
    this.#builtOutput?.remove();
    this.#live.replaceChildren();
    this.#block.append(this.#live);
    for (const figure of this.#figures.keys()) figure.classList.add("run-stale");
  }

  /** Add what the block printed ("text"), or a traceback ("assert" or "error"). */
  write(kind, text) {
    const last = this.#live.lastElementChild;
    if (kind === "text" && last?.matches(".run-text")) return last.firstChild.append(text);
    const attributes = { class: `output run-${kind === "text" ? "text" : "error"}`, tabindex: 0 };
    this.#live.append(element("pre", attributes, element("samp", {}, text)));
  }

  /** Put each drawing over its caption, and any others under the block. */
  draw(drawings) {
    const places = [...this.#figures];
    drawings.forEach((svg, i) => {
      if (i < places.length) {
        const [figure, built] = places[i];
        place(figure, picture(svg, `Redrawn by your run. In the book: ${built.ariaLabel}`));
      } else {
        const extra = picture(svg, "A figure drawn by your code");
        this.#live.append(element("div", { class: "drawn" }, extra));
      }
    });
  }

  restore() {
    this.#live.remove();
    if (this.#builtOutput) this.#block.append(this.#builtOutput);
    this.#figures.forEach((built, figure) => place(figure, built));
  }

  reveal() {
    this.#live.scrollIntoView({ block: "center" });
  }
}

function place(figure, image) {
  figure.querySelector("[role=img]").replaceWith(image);
  figure.classList.remove("run-stale");
}
