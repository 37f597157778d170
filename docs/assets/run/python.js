// The page's side of the worker. Python starts on the first Run or Edit, and again after a stop.

export class Python {
  #worker = null;
  #runs = new Set(); // how to end each run that is under way or waiting

  /**
   * Run a job: the `codes` of a chain's blocks, or their `importsOnly`. From block `firstShown` on,
   * figures are drawn in the named `layouts`. `listen(kind, value)` hears, in order:
   *   "status"             what is being loaded
   *   "block"              the index of the block that starts; 0 again after a late download
   *   "text", "assert"     what it prints, and the traceback of an assert that fails
   *   "figures" or "error" its figures, or the traceback that ends the run
   * The promise is rejected if Python is stopped or fails.
   */
  run(job, listen) {
    return new Promise((resolve, reject) => {
      const { port1: port, port2 } = new MessageChannel();
      const end = (error) => {
        port.onmessage = null;
        port.close();
        this.#runs.delete(end);
        error ? reject(error) : resolve();
      };
      port.onmessage = ({ data: { kind, value } }) => {
        if (kind === "end") end();
        else if (kind === "fault") this.stop(new Error(value));
        else listen(kind, value);
      };
      this.#worker ??= this.#start();
      this.#worker.postMessage(job, [port2]);
      this.#runs.add(end);
    });
  }

  /** End every run. Only ending the worker stops a loop, on a site without special headers. */
  stop(reason = new DOMException("Stopped.", "AbortError")) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#runs.forEach((end) => end(reason));
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onerror = ({ message = "its worker did not load" }) =>
      this.stop(new Error(`Python could not run: ${message}.`));
    return worker;
  }
}
