// Runs precompile.py in the page's own Python, since bytecode belongs to one version.
// Usage: node precompile.mjs JSON, a list of [source, target, part]
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";

// A traceback then has lines but no columns, which would add much to the download.
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));

for (const [source, target, part] of JSON.parse(process.argv[2])) {
  pyodide.FS.writeFile("source.zip", readFileSync(source));
  pyodide.globals.get("precompile")("source.zip", "compiled.zip", part);
  writeFileSync(target, gzipSync(pyodide.FS.readFile("compiled.zip"), { level: 9 }));
}
