// Run by the export, under Node.js: `node precompile.mjs PYODIDE_FOLDER STAGE_FOLDER`.

import process from "node:process";
import { pathToFileURL } from "node:url";

const [, , pyodideFolder, stage] = process.argv;
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`));
const python = await loadPyodide({ env: { PYTHONPATH: "/stage/libraries:/stage/engine", PYTHONDONTWRITEBYTECODE: "1" } });
python.mountNodeFS("/stage", stage);
try {
  python.runPython("import importlib; importlib.invalidate_caches()");
  python.pyimport("stableqda.hosts.site.precompile").precompile("/stage");
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
