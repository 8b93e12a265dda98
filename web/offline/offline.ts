// The service worker: after one visit the site works with no network. It keeps only the site's own
// files. Each deployment has a cache and a folder to itself, so old and new never mix.
export {};

declare const self: ServiceWorkerGlobalScope;
declare const VERSION: string;
declare const FILES: string[];

// Other sites on the same host, as on GitHub Pages, share our cache storage.
const PREFIX = `howsure ${self.registration.scope} `;
const PAGE = self.registration.scope;
const PATIENCE_MS = 4000;

const ourCaches = async (): Promise<string[]> =>
  (await caches.keys()).filter((name) => name.startsWith(PREFIX));

async function store(): Promise<void> {
  const page = await fetch(PAGE, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(VERSION)) throw new Error("A newer deployment is up.");
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(FILES);
  // Last, so that a cache with the page in it is complete.
  await cache.put(PAGE, page);
}

/** This runs only once no tab of an older deployment is open. */
async function dropOlder(): Promise<void> {
  const names = await ourCaches();
  const older = names.slice(0, Math.max(0, names.indexOf(PREFIX + VERSION)));
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function newestStored(request: RequestInfo): Promise<Response | undefined> {
  for (const cacheName of (await ourCaches()).reverse()) {
    const response = await caches.match(request, { cacheName, ignoreVary: true });
    if (response) return response;
  }
  return undefined;
}

async function freshPage(): Promise<Response> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const fresh = await fetch(PAGE, { cache: "no-cache", signal }).catch(() => Response.error());
  return fresh.ok ? fresh : ((await newestStored(PAGE)) ?? fresh);
}

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  event.respondWith(
    [PAGE, `${PAGE}index.html`].includes(origin + pathname)
      ? freshPage()
      : newestStored(event.request).then((stored) => stored ?? fetch(event.request)),
  );
});
