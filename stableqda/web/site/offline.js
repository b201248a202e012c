// The service worker that keeps the site for visits with no network.
// The export writes it at the site's root, after a line that sets SITE to its pages and files.

const ROOT = self.registration.scope, CACHE = `stableqda ${ROOT}`;
const [pages, files] = [self.SITE.pages, self.SITE.files].map((paths) => paths.map((path) => new URL(path, ROOT).href));
const NETWORK_PATIENCE = 4000;

async function keepAll() {
  const cache = await caches.open(CACHE);
  await Promise.all(files.map(async (url) => (await cache.match(url)) ?? cache.add(url)));
  // Last, so that a kept page never names files that are not kept.
  await cache.addAll(pages.map((url) => new Request(url, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function dropOlderExports() {
  const cache = await caches.open(CACHE), wanted = new Set([...pages, ...files]);
  await Promise.all((await cache.keys()).filter(({ url }) => !wanted.has(url)).map((request) => cache.delete(request)));
  await self.clients.claim();
}

// The network comes first, so that a new export shows on the next visit.
async function page(request, kept) {
  const { origin, pathname, search } = new URL(request.url);
  const tooLate = new Promise((_, reject) => setTimeout(reject, NETWORK_PATIENCE));
  const fresh = Promise.race([fetch(request, { cache: "no-cache" }), tooLate]);
  return fresh.catch(() => (`${origin}${pathname}/` === kept ? Response.redirect(kept + search) : caches.match(kept, { cacheName: CACHE })));
}

self.addEventListener("install", (event) => event.waitUntil(keepAll()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderExports()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const folder = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "").replace(/\/?$/, "/");
  if (pages.includes(folder)) event.respondWith(page(request, folder));
  // A file's folder is named after its contents, so a kept copy is never stale.
  else if (files.includes(request.url)) event.respondWith(caches.match(request, { cacheName: CACHE, ignoreVary: true }).then((kept) => kept ?? fetch(request)));
});
