// Turns a figure from the worker into a picture. A reader's code can make any SVG, so nothing is
// taken over: the picture is built anew from the shapes and paints that matplotlib uses.

import { element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const SHAPES = /^(svg|g|defs|path|rect|use|image|clipPath|pattern)$/;
const GEOMETRY = /^(d|x|y|width|height|viewBox|transform|patternUnits|preserveAspectRatio)$/;
const PAINT = /^(fill|stroke|opacity|clip-path|image-rendering|shape-rendering)(-[a-z]+)?$/;
const FUNCTIONS = /\b(var|color-mix|rgba?)\(|url\(#[\w-]+\)/g;

let pictures = 0;

export function picture(svg, label) {
  const source = new DOMParser().parseFromString(svg, "image/svg+xml");
  const drawing = rebuild(source.documentElement, `run${++pictures}-`);
  return element("div", { role: "img", "aria-label": label }, ...drawing);
}

function rebuild(source, prefix) {
  const children = [...source.children].flatMap((child) => rebuild(child, prefix));
  if (source.localName === "a") return children;
  if (!SHAPES.test(source.localName)) return [];

  const copy = document.createElementNS(SVG, source.localName);
  const paint = (name, value = "") => {
    if (!PAINT.test(name) || /[(\\]/.test(value.replace(FUNCTIONS, ""))) return;
    copy.style.setProperty(name, value.replaceAll("url(#", `url(#${prefix}`));
  };
  for (const { name, value } of source.attributes) {
    const renamed = prefix + value.replace("#", "");
    if (GEOMETRY.test(name)) copy.setAttribute(name, value);
    else if (name === "id") copy.id = renamed;
    else if (name === "href" && value.startsWith("#")) copy.setAttribute(name, `#${renamed}`);
    else if (name === "href" && value.startsWith("data:image/png;")) copy.setAttribute(name, value);
    else if (name !== "style") paint(name, value);
    else for (const rule of value.split(";")) paint(...rule.split(":").map((part) => part.trim()));
  }
  copy.append(...children);
  return [copy];
}
