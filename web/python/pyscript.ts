// PyScript as one file, made fit for a page that forbids eval.
import { hooks } from "@pyscript/core/js";

export { hooks, PyWorker } from "@pyscript/core/js";

await customElements.whenDefined("py-script");

// PyScript would send these to the worker through eval.
const { onReady, onBeforeRun, onBeforeRunAsync, onAfterRun, onAfterRunAsync } = hooks.worker;
for (const hook of [onReady, onBeforeRun, onBeforeRunAsync, onAfterRun, onAfterRunAsync]) {
  hook.clear();
}
