// The worker that holds Pyodide. It takes one chain at a time, and answers on that chain's port.

import { restoring, save } from "./bytecode.js";

const HOME = "/book";
const ENVIRONMENT = {
  PYTHONPATH: HOME,
  PYTHONHASHSEED: "0",
  MPLBACKEND: "module://_tooling.figures",
  MATPLOTLIBRC: `${HOME}/_tooling/matplotlibrc`,
};

let pyodide, starting;
let queue = Promise.resolve();

onmessage = async ({ data: job, ports: [port] }) => {
  const send = (kind, value) => port.postMessage({ kind, value });
  try {
    if (job.importsOnly) await provide(job.codes, send); // no run should wait for these downloads
    const turn = queue.then(() => run(job, send));
    queue = turn.then(() => save(pyodide), () => {});
    await turn;
    send("end");
  } catch (error) {
    send("fault", explain(error));
  }
};

/** Have Python, and the packages that this code imports. */
async function provide(codes, send) {
  if (!pyodide) {
    send("status", "Starting Python…");
    pyodide = await (starting ??= start());
  }
  const { find_imports } = pyodide.pyimport("pyodide.code");
  await load(codes.flatMap((code) => find_imports(code).toJs()), send);
}

async function run(job, send) {
  const { codes, layouts = "wide narrow", firstShown = 0, importsOnly = false } = job;
  await provide(codes, send);
  const chain = pyodide.pyimport("_tooling.browser").Chain(importsOnly);
  try {
    for (const [index, code] of codes.entries()) {
      send("block", index);
      const result = chain.run(code, index < firstShown ? "" : layouts, send);
      const { figures, error, missing } = result.toJs({ dict_converter: Object.fromEntries });
      result.destroy();
      if (await load(missing, send)) return await run(job, send);
      if (error) return send("error", error);
      send("figures", figures);
    }
  } finally {
    chain.destroy();
  }
}

async function start() {
  const restore = restoring();
  const files = ["pyodide.json", "python.zip", "bytecode.py"];
  const [settings, ours, bytecode] = await Promise.all(files.map(download));
  const { address, runtime } = JSON.parse(await settings.text());
  const indexURL = new URL(address, import.meta.url).href;
  // Pyodide only logs some failures to fetch, and then waits for ever. So fill the cache first.
  await Promise.all(runtime.map((name) => download(indexURL + name)));
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const fsInit = async (FS, { sitePackages }) => {
    FS.writeFile(`${sitePackages}/sitecustomize.py`, await bytecode.text());
    await restore(FS);
  };
  const python = await loadPyodide({ indexURL, env: ENVIRONMENT, fsInit });
  python.unpackArchive(await ours.arrayBuffer(), "zip", { extractDir: HOME });
  python.runPython("import importlib; importlib.invalidate_caches()");
  return python;
}

async function download(name) {
  const url = new URL(name, import.meta.url);
  const content = await fetch(url).then((reply) => reply.ok && reply.blob()).catch(() => null);
  if (!content) throw new LoadError("Python", url);
  return content;
}

/** Load the packages that provide `modules`, and say whether there were any to load. */
async function load(modules, send) {
  const names = Object.values(pyodide.lockfile.packages)
    .filter(({ name }) => !(name in pyodide.loadedPackages))
    .filter(({ imports }) => imports.some((module) => modules.includes(module)))
    .map(({ name }) => name);
  if (!names.length) return false;

  const list = new Intl.ListFormat("en-GB").format(names);
  send("status", `Loading ${list}…`);
  let failed = false; // Pyodide reports a wheel that fails, and does not throw
  await pyodide.loadPackage(names, { messageCallback() {}, errorCallback: () => (failed = true) });
  if (failed) throw new LoadError(list, pyodide.lockfileBaseUrl);
  return true;
}

class LoadError extends Error {
  constructor(what, url) {
    super(`Could not load ${what} from ${new URL(url).host}. Check the connection and run again.`);
  }
}

function explain(error) {
  if (error instanceof LoadError) return error.message;
  const cause = error.message ?? error;
  if (!pyodide) return `Python could not start: ${cause}`;
  return `Python crashed (${cause}). The next run starts it again.`;
}
