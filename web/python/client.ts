// Asking Python. Requests go one at a time, and each names its files, so that any of them can be
// answered by a fresh worker after the last was cancelled or broke.
import { signal } from "@preact/signals";
import type { Offer } from "./answers";
import { DownloadFailed, Interpreter } from "./interpreter";
import type { Progress } from "./news";

export interface HeldFile {
  id: number;
  name: string;
  content: Blob;
}

export interface Request {
  job: string;
  files: HeldFile[];
  /** The job's arguments, as JSON. Files are named by id. */
  body: string;
}

/** Why a request got no answer, in words for the user. */
export interface Problem {
  kind: "input" | "cancelled" | "download" | "crash";
  message: string;
  /** Whether it arose in reading the files, so that another way to read them may help. */
  reading?: boolean;
  /** Where only the user can decide: the ways to read the files, the likeliest first. */
  readings?: Offer[];
}

const CANCELLED: Problem = { kind: "cancelled", message: "Cancelled." };
export const NOT_DOWNLOADED: Problem = {
  kind: "download",
  message: "Part of howsure failed to download. Check your connection, then try again.",
};
const CRASHED: Problem = {
  kind: "crash",
  message:
    "Python stopped, most likely because this browser ran out of memory. " +
    "Close other tabs and try again, or use the howsure command, which takes larger studies.",
};
/** About what a restart costs: unwanted work gets this long to finish before it is stopped. */
const GRACE_MS = 1000;

export const activity = signal<Progress | null>(null);
/** Whether Python has started at least once, and so everything that it needs has arrived. */
export const started = signal(false);

let interpreter: Interpreter | undefined;
let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;
let patience = new AbortController();

/** Stop whatever Python is doing, and drop all that waits. */
export function cancel(): void {
  patience.abort(CANCELLED);
  patience = new AbortController();
  interpreter?.stop(CANCELLED);
}

/** Resolves to the job's result or file; rejects with a Problem. */
export function ask<T>(request: Request, unwanted?: AbortSignal): Promise<T> {
  const givenUp = AbortSignal.any([patience.signal, ...(unwanted ? [unwanted] : [])]);
  waiting += 1;
  const answer = queue.then(() => run<T>(request, givenUp)).finally(() => (waiting -= 1));
  queue = answer.catch(() => undefined);
  return answer;
}

/** Give Python something to do, unseen, if nothing else is waiting. */
export async function askIfIdle(request: Request): Promise<void> {
  const python = interpreter;
  if (!python || waiting > 0) return;
  queue = python.whileAlive(send(python, request)).catch(asProblem);
  await queue;
}

async function run<T>(request: Request, givenUp: AbortSignal): Promise<T> {
  if (givenUp.aborted) throw CANCELLED;
  const python = running();
  let timer: number | undefined;
  const stopSoon = (): void => {
    timer = setTimeout(() => python.stop(CANCELLED), GRACE_MS);
  };
  try {
    await python.ready;
    started.value = true;
    if (givenUp.aborted) throw CANCELLED;
    givenUp.addEventListener("abort", stopSoon);
    activity.value = { stage: "Working", done: 0 };
    const reply = await python.whileAlive(send(python, request));
    const { result, problem }: { result: T; problem?: Problem } =
      reply.type === "application/json" ? await new Response(reply).json() : { result: reply };
    if (givenUp.aborted) throw CANCELLED;
    if (problem) throw problem;
    return result;
  } catch (error) {
    const problem = asProblem(error);
    // WebAssembly never gives memory back, so start afresh.
    if (problem.kind === "crash") python.stop(problem);
    throw problem;
  } finally {
    givenUp.removeEventListener("abort", stopSoon);
    clearTimeout(timer);
    activity.value = null;
  }
}

function running(): Interpreter {
  if (!interpreter || interpreter.stopped) {
    activity.value = { stage: "Loading Python", done: 0 };
    interpreter = new Interpreter((progress) => {
      if (waiting > 0) activity.value = progress;
    });
  }
  return interpreter;
}

async function send(python: Interpreter, request: Request): Promise<Blob> {
  const exported = await python.ready;
  const ids = request.files.map(({ id }) => id);
  if (ids.some((id) => !python.held.has(id))) {
    await exported.keep_only(JSON.stringify(ids));
    python.held = new Set(ids.filter((id) => python.held.has(id)));
  }
  for (const { id, name, content } of request.files) {
    if (python.held.has(id)) continue;
    await exported.hold(id, name, content);
    python.held.add(id);
  }
  return exported.ask(request.job, request.body);
}

function asProblem(error: unknown): Problem {
  if (error instanceof DownloadFailed) return NOT_DOWNLOADED;
  if (error instanceof Object && "kind" in error) return error as Problem;
  console.error(error);
  return CRASHED;
}
