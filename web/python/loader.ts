// What PyScript imports in the worker in place of pyodide.mjs. Pyodide tells nobody how its
// downloads are going, and waits for ever when one fails, so this does its fetching.
import type { WorkerNews } from "./news";
// @ts-expect-error The build puts this file beside Pyodide.
import { loadPyodide as load, version } from "./pyodide.mjs";

export { version };

export async function loadPyodide(options: object): Promise<unknown> {
  const python = await load(options);
  // PyScript would compile and import its helpers for the DOM, which the worker never uses.
  python.registerJsModule("pyscript", {});
  python.pyimport("pyscript");
  return python;
}

declare const RUNTIME_BYTES: number;

const tell = (news: WorkerNews): void => postMessage(news);
const realFetch = fetch;
let received = 0;

async function count(response: Response): Promise<void> {
  if (!response.ok || !response.body) throw new Error(response.statusText);
  const reader = response.body.getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    received += chunk.value.length;
    tell({ downloaded: Math.min(1, received / RUNTIME_BYTES) });
  }
}

async function watched(url: string, options?: RequestInit): Promise<Response> {
  const response = realFetch(url, options);
  response.then((arrived) => count(arrived.clone())).catch(() => tell({ downloadFailed: true }));
  return response;
}

/** The build gzips each zip whole. The browser inflates it far faster than Python would. */
async function unpacked(url: string, options?: RequestInit): Promise<Response> {
  const response = await watched(`${url}.packed`, options);
  if (!response.ok) return response;
  return new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
}

globalThis.fetch = (url, options): Promise<Response> =>
  (String(url).endsWith(".zip") ? unpacked : watched)(String(url), options);
