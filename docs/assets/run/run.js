// Gives every Python block of the page its buttons. Nothing of Python loads before a click.

import { Block } from "./block.js";
import { element } from "./dom.js";

// An example in the API reference is a chain of one block. A signature or a source listing is not.
const EXAMPLE = ".doc-contents div.language-python:not(.doc-signature, .mkdocstrings-source *)";

document.querySelectorAll(EXAMPLE).forEach((listing, i) => {
  const root = element("div", { class: "block", "data-chain": `example-${i}` });
  listing.replaceWith(root);
  root.append(listing);
});

let block, name;
for (const node of document.querySelectorAll(".block[data-chain], figure.drawn[id^=figure-]")) {
  if (node.matches("figure")) {
    block.results.adopt(node);
  } else {
    block = new Block(node, node.dataset.chain === name ? block.chain : []);
    name = node.dataset.chain;
  }
}
