// Runs precompile.py in the page's own Python, since bytecode belongs to one version.
// Usage: node precompile.mjs OUT_FOLDER ARCHIVE...
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { loadPyodide } from "pyodide";

const [folder, ...archives] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));

for (const archive of archives) {
  pyodide.FS.writeFile("source.zip", readFileSync(archive));
  pyodide.globals.get("precompile")("source.zip", "compiled.zip");
  writeFileSync(join(folder, basename(archive)), pyodide.FS.readFile("compiled.zip"));
}
