// Keeps the entries of bytecode.py in the browser's storage. Several tabs may add to it at once.
// If storage fails, the next page only starts slowly.

const FOLDER = "/bytecode";

/** Start reading the stored entries. Return the function that gives them to a new Python. */
export function restoring() {
  const stored = open("readonly").then((store) => answer(store.getAll())).catch(() => []);
  return async (FS) => {
    FS.mkdir(FOLDER);
    for (const { path, content } of await stored) FS.writeFile(path, content, { canOwn: true });
  };
}

/** Store the entries that Python has written since the last call. */
export async function save(pyodide) {
  try {
    const paths = pyodide.pyimport("sitecustomize").take_written().toJs();
    if (!paths.length) return;
    const store = await open("readwrite");
    const put = (path) => answer(store.put({ path, content: pyodide.FS.readFile(path) }));
    await Promise.all(paths.map(put));
  } catch {}
}

async function open(mode) {
  const opening = indexedDB.open("book-bytecode");
  opening.onupgradeneeded = () => opening.result.createObjectStore("entries", { keyPath: "path" });
  const database = await answer(opening);
  const store = database.transaction("entries", mode).objectStore("entries");
  database.close(); // which waits for the transaction
  return store;
}

function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
