// Colours Python while it is typed, with the classes that Pygments gives the built blocks.

import { element } from "./dom.js";

const words = (list) => new RegExp(`\\b(?:${list.trim().split(/\s+/).join("|")})\\b`);

const TOKENS = {
  c1: /#.*/,
  s2: /(?:\b[rbfRBF]{1,2})?(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\n])*"?|'(?:\\.|[^'\n])*'?)/,
  kc: words("True False None"),
  k: words(`and as assert async await break class continue def del elif else except finally for
    from global if import in is lambda nonlocal not or pass raise return try while with yield`),
  nf: /(?<=\b(?:def|class) )\w+/,
  nb: new RegExp(`(?<!\\.)${words(`abs all any bool dict enumerate float int isinstance iter len
    list map max min next print range reversed round set sorted str sum tuple type zip`).source}`),
  n: /[\p{L}_][\p{L}\p{N}_]*/u,
  mi: /\.?\d(?:[eE][-+]|[\w.])*/,
  o: /[\-+*\/%@&|^~<>=!]+/,
};
const TOKEN = new RegExp(
  Object.entries(TOKENS).map(([name, { source }]) => `(?<${name}>${source})`).join("|") + "|[^]",
  "gu",
);

export function highlight(code) {
  const coloured = new DocumentFragment();
  for (const { 0: text, groups } of code.matchAll(TOKEN)) {
    const name = Object.keys(groups).find((name) => groups[name]);
    coloured.append(name ? element("span", { class: name }, text) : text);
  }
  coloured.normalize();
  return coloured;
}
