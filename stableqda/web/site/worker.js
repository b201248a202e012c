// The site's engine: the dashboard's own Python, under Pyodide, off the page's thread.

const plainFetch = self.fetch;
// These are stored compressed, with their types here, since a static host may do neither for them.
const PACKED = { "pyodide.asm.wasm": "application/wasm", "pyodide.asm.mjs": "text/javascript" };

// Fetches one of the large files, reports its progress, and keeps it for visits with no network.
async function download(address, cache) {
  const type = PACKED[address.split("/").pop()], url = type ? `${address}.packed` : address;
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
  const counted = response.body.pipeThrough(counter);
  const whole = await new Response(type ? counted.pipeThrough(new DecompressionStream("gzip")) : counted).arrayBuffer();
  return new Blob([whole], { type });
}

async function start({ python, app, cache }) {
  const fetched = (address) => download(String(address), cache).catch(fail);
  // Pyodide fetches its own files, and would wait for ever on one that fails.
  self.fetch = async (address) => new Response(await fetched(address));
  const archives = Promise.all([`${python}libraries.zip`, `${app}engine.zip`].map(async (url) => (await fetched(url)).arrayBuffer()));
  const glue = fetched(`${python}pyodide.asm.mjs`).then((script) => import(URL.createObjectURL(script)));
  const createPyodideModule = async (settings) => (await glue).default(settings);
  const { loadPyodide } = await import(`${python}pyodide.js`);
  const pyodide = await loadPyodide({ indexURL: python, createPyodideModule });
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip");
  const engine = pyodide.pyimport("stableqda.hosts.site.engine");
  engine.supply_results("results.json");
  postMessage({ running: true });
  return engine;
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
