// Runs in the built home page, and binds the book's pages into it for `pdf.py` to print.

const NOT_PRINTED = ".headerlink, .downloads, .save, .narrow, script";
const SITE = "https://site.invalid/"; // only a base for resolving relative links

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** An id that is unique in the whole book. The letters of figures are shared on purpose. */
function idOf(path, id = "") {
  return id.startsWith("glyph-") ? id : `p-${path}${id}`.replace(/[^\w-]/g, "-");
}

/** A link that `fillPageNumbers` completes. */
function reference(id, words) {
  const number = make("span", { className: "page-number" }, "000");
  return make("a", { href: `#${id}`, className: "reference" }, make("span", {}, ...words), number);
}

function readPage(path, pages) {
  const article = new DOMParser().parseFromString(pages[path], "text/html").body.firstChild;
  article.querySelectorAll(NOT_PRINTED).forEach((node) => node.remove());
  for (const box of article.querySelectorAll("details")) {
    if (box.querySelector("summary").textContent === "Plotting code") box.remove();
    else box.open = true;
  }
  const section = make("section", { id: idOf(path) });
  section.innerHTML = article.innerHTML.replace(
    /( id="|<use [^>]*href="#|url\(#)([^")]+)/g,
    (_, before, id) => before + idOf(path, id),
  );
  for (const link of section.querySelectorAll("a[href]")) {
    const url = new URL(link.getAttribute("href"), SITE + path);
    if (!url.href.startsWith(SITE)) continue;
    const target = url.pathname.slice(1);
    if (target in pages) link.href = `#${idOf(target, url.hash.slice(1))}`;
    else link.replaceWith(...link.childNodes);
  }
  return section;
}

/** Take the hints and solutions out of a chapter, and leave a page reference in their place. */
function takeSolutions(chapter) {
  const solutions = [...chapter.querySelectorAll(".exercise")].flatMap((exercise) => {
    const title = exercise.querySelector(".admonition-title").cloneNode(true);
    const heading = make("h3", { id: `${exercise.id}-solution` }, ...title.childNodes);
    const boxes = exercise.querySelectorAll(":scope > :is(.hint, .solution)");
    exercise.append(make("p", {}, reference(heading.id, ["Hint and solution on page "])));
    return [heading, ...boxes];
  });
  const heading = make("h2", {}, chapter.querySelector("h1").textContent);
  return solutions.length ? [make("div", { className: "chapter" }, heading, ...solutions)] : [];
}

function contents(sections) {
  const entries = sections.flatMap((section) =>
    [...section.querySelectorAll("h1, h2[id]")].map((heading) => {
      const words = heading.cloneNode(true).childNodes;
      return make("div", { className: `level-${heading.localName}` }, reference(heading.id, words));
    }),
  );
  return make("section", { className: "contents" }, make("h1", {}, "Contents"), ...entries);
}

async function bind(pages) {
  const root = new URL(".", location).href;
  const inNavigation = [...document.querySelectorAll(".md-nav--primary a")].map((link) =>
    link.href.slice(root.length).replace(/(index\.html)?(#.*)?$/, ""),
  );
  const paths = [...new Set(inNavigation)].filter((path) => path in pages);
  const sections = paths.map((path) => readPage(path, pages));
  const solutions = sections.flatMap(takeSolutions);
  sections.push(make("section", {}, make("h1", { id: "solutions" }, "Solutions"), ...solutions));

  const title = sections[0].querySelector("h1");
  const subtitle = document.querySelector("meta[name=description]").content;
  const cover = make("section", { className: "cover" }, title.cloneNode(true), subtitle);
  cover.firstChild.removeAttribute("id");
  title.textContent = "Preface";

  const book = make("main", { className: "md-typeset book" }, cover, contents(sections));
  book.append(...sections);
  document.body.replaceChildren(book);
  await document.fonts.ready;
}

function fillPageNumbers(indices) {
  for (const link of document.querySelectorAll("a.reference")) {
    if (!(link.hash.slice(1) in indices)) throw new Error(`${link.hash} is on no page`);
    link.querySelector(".page-number").textContent = indices[link.hash.slice(1)] + 1;
  }
}
