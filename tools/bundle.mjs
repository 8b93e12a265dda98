// Usage: node bundle.mjs ENTRY OUT_FOLDER CONSTANTS_AS_JSON
import { build } from "esbuild";

// Editors, terminals and file formats that PyScript would load on demand. The page asks for none.
const PYSCRIPT_EXTRAS = ["codemirror", "xterm", "zip-", "toml-", "index-", "pyodide_graph-"].map(
  (name) => `./${name}*`,
);

const [entry, outdir, constants] = process.argv.slice(2);
const define = Object.entries(JSON.parse(constants)).map(([name, value]) => [
  name,
  JSON.stringify(value),
]);

await build({
  entryPoints: [entry],
  outdir,
  define: Object.fromEntries(define),
  bundle: true,
  splitting: entry.endsWith(".tsx"), // only the page loads parts of itself later
  minify: true,
  format: "esm",
  target: "es2023",
  external: ["./pyodide.mjs", ...PYSCRIPT_EXTRAS],
  loader: { ".woff2": "file" },
  legalComments: "none", // licences.txt carries them in full
  logLevel: "warning",
});
