// One Python worker, from its start until it is stopped or breaks.
import type { Progress, WorkerNews } from "./news";

export interface Exported {
  hold(id: number, name: string, content: Blob): Promise<void>;
  keep_only(idsAsJson: string): Promise<void>;
  /** JSON or a file, as its type says. */
  ask(job: string, request: string): Promise<Blob>;
}

interface PyScript {
  hooks: { main: { onWorker: Set<(interpreter: unknown, worker: Worker) => void> } };
  PyWorker(script: string, options: object): Promise<{ sync: Exported }>;
}

export class DownloadFailed extends Error {}

const asset = (path: string): string => new URL(path, import.meta.url).href;

let failedImports = 0;

async function loadPyScript(): Promise<PyScript> {
  try {
    // A browser remembers a failed import, so each retry needs an address of its own.
    return await import(asset(failedImports ? `pyscript.js?${failedImports}` : "pyscript.js"));
  } catch (error) {
    failedImports += 1;
    throw error;
  }
}

export class Interpreter {
  /** The ids of the files that this worker holds. */
  held = new Set<number>();
  readonly ready: Promise<Exported>;
  readonly #life = new AbortController();
  readonly #ended: Promise<never>;

  constructor(onProgress: (progress: Progress) => void) {
    const { signal } = this.#life;
    this.#ended = new Promise((_, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
    });
    this.ready = this.whileAlive(this.#start(onProgress));
    this.ready.catch((reason: unknown) => this.stop(reason));
  }

  get stopped(): boolean {
    return this.#life.signal.aborted;
  }

  /** A stopped worker never settles its promises, so every wait must go through this. */
  whileAlive<T>(work: Promise<T>): Promise<T> {
    return Promise.race([work, this.#ended]);
  }

  stop(reason?: unknown): void {
    this.#life.abort(reason);
  }

  async #start(onProgress: (progress: Progress) => void): Promise<Exported> {
    // PyScript leaves a failure to fetch the worker's script unhandled, and then waits for ever.
    const giveUp = (): void => this.stop(new DownloadFailed());
    addEventListener("unhandledrejection", giveUp, { signal: this.#life.signal });
    try {
      const { hooks, PyWorker } = await loadPyScript();
      this.#life.signal.throwIfAborted();
      hooks.main.onWorker.clear();
      hooks.main.onWorker.add((_, worker) => this.#adopt(worker, onProgress));
      const interpreter = asset("pyodide/loader.js");
      const config = {
        interpreter,
        packages: ["numpy", "chardet", "msgspec", "howsure"],
        packages_cache: "passthrough",
        index_urls: [asset("pyodide/")],
        sync_main_only: true,
      };
      const options = { async: true, version: interpreter, config };
      return (await PyWorker(asset("worker.py"), options)).sync;
    } catch (cause) {
      throw new DownloadFailed("Python did not start", { cause });
    } finally {
      removeEventListener("unhandledrejection", giveUp);
    }
  }

  #adopt(worker: Worker, onProgress: (progress: Progress) => void): void {
    this.#ended.catch(() => worker.terminate());
    worker.addEventListener("message", ({ data }: MessageEvent<WorkerNews | null>) => {
      if (this.stopped) return;
      if (data?.downloadFailed) this.stop(new DownloadFailed());
      if (data?.downloaded) onProgress({ stage: "Loading Python", done: data.downloaded });
      if (data?.progress) onProgress(data.progress);
    });
  }
}
