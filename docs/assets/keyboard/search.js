// Opens the search as soon as its field has the focus. The theme closes it on Tab, and looks at the
// focus only after a timer. So on a busy machine it misses a Tab and Shift+Tab, and stays closed.

const search = document.getElementById("__search");

document.querySelector(".md-search__input").addEventListener("focus", () => {
  if (!search.checked) search.click();
});
