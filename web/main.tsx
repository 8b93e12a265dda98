import "./styles/index.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./frame/App";
import { ask, askIfIdle, type Problem, started } from "./python/client";
import { restore } from "./state/saving";
import { request } from "./state/source";
import { failure } from "./state/study";

/** Several short ones, so that a dropped file never waits long for its turn. */
const REHEARSALS = 4;

async function start(): Promise<void> {
  failure.value = null;
  try {
    await ask(request("study.version"));
    for (let round = 0; round < REHEARSALS; round++) await askIfIdle(request("study.rehearse"));
  } catch (error) {
    const problem = error as Problem;
    if (problem.kind !== "cancelled") failure.value ??= { problem, retry: start };
  }
}

// Python starts first, since it takes longest.
start();
restore();
render(<App />, document.getElementById("app") as HTMLElement);

// The rest of the site is stored for offline use once it no longer competes with Python's download.
effect(() => {
  if (!started.value) return;
  document.documentElement.dataset.python = "ready";
  import("./charts/plot").catch(() => undefined);
  navigator.serviceWorker?.register("offline.js").catch(() => undefined);
});
