// The site's engine: the dashboard's own Python, under Pyodide, off the page's thread.

const plainFetch = self.fetch;

// Fetches one of the large files, reports its progress, and keeps it for visits with no network.
async function download(url, { cache }) {
  const response = await plainFetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  const copy = response.clone();
  self.caches?.open(cache).then((kept) => kept.put(url, copy)).catch(() => {});
  const counter = new TransformStream({
    transform(chunk, stream) {
      postMessage({ loaded: chunk.length });
      stream.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counter);
}

async function start(files) {
  const { python, app } = files;
  const bytes = async (url) => new Response(await download(url, files)).arrayBuffer();
  const archives = Promise.all([bytes(`${python}libraries.zip`), bytes(`${app}engine.zip`)]);
  // Pyodide fetches its own files. It would wait for ever on one that fails, so that is reported here.
  self.fetch = (address) => pyodideFile(String(address), files).catch(fail);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([import(`${python}pyodide.js`), import(`${python}pyodide.asm.js`)]);
  const [pyodide, zips] = await Promise.all([loadPyodide({ indexURL: python, createPyodideModule }), archives]);
  for (const zip of zips) pyodide.unpackArchive(zip, "zip");
  const engine = pyodide.pyimport("stableqda.hosts.site.engine");
  engine.supply_results("results.json");
  postMessage({ running: true });
  return engine;
}

async function pyodideFile(url, files) {
  if (!url.endsWith(".wasm")) return new Response(await new Response(await download(url, files)).blob());
  const wasm = (await download(`${url}.packed`, files)).pipeThrough(new DecompressionStream("gzip"));
  return new Response(await new Response(wasm).blob(), { headers: { "Content-Type": "application/wasm" } });
}

function fail(error) {
  postMessage({ failed: String(error) });
  throw error;
}

let started;
self.onmessage = async ({ data }) => {
  if (data.files) started = start(data.files).catch(fail);
  else postMessage({ reply: (await started).answer(data) });
};
