// Keeping the study: as a file, or in this browser if the user asks for that.
import { computed, effect, signal } from "@preact/signals";
import type { Problem } from "../python/client";
import { save } from "../save";
import { fileFrom } from "./answer";
import { hold, isSame, type Source } from "./source";
import { complain, markSaved, open, study, unchanged, wanted } from "./study";

const FILE = "study.howsure";
// Other sites on the same host, as on GitHub Pages, share our storage.
const DATABASE = `howsure ${location.pathname.replace(/index\.html$/, "")}`;
const STORE = "studies";
const QUIET_MS = 700;

const NO_ROOM: Problem = {
  kind: "input",
  message: "This browser would not keep the study. Use “Save study” instead.",
};

/** The study that this browser keeps. Another that is opened does not take its place unasked. */
const keptLineage = signal<symbol | null>(null);

export const isKept = computed(
  () => keptLineage.value !== null && keptLineage.value === study.value?.lineage,
);
export const holdsStudy = signal(false);
export const isUnsaved = computed(() => {
  const lineage = study.value?.lineage;
  const saved = lineage && unchanged.value.get(lineage);
  return saved !== undefined && !isSame(saved, wanted.value);
});

const packed = (source: Source): Promise<Blob> => fileFrom("project.file", { source });

export function saveStudy(): void {
  const [source, lineage] = [wanted.value, study.value?.lineage];
  if (!source || !lineage) return;
  packed(source).then((content) => {
    save(FILE, content);
    markSaved(lineage, source);
  }, complain);
}

const done = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });

async function stored<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = (): unknown => opening.result.createObjectStore(STORE);
  const database = await done(opening);
  try {
    const transaction = database.transaction(STORE, "readwrite");
    const request = act(transaction.objectStore(STORE));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = reject;
    });
    return request.result;
  } finally {
    database.close();
  }
}

export function keepHere(): void {
  keptLineage.value = study.value?.lineage ?? null;
}

export async function forget(): Promise<void> {
  const lineage = keptLineage.value;
  keptLineage.value = null;
  await done(indexedDB.deleteDatabase(DATABASE));
  holdsStudy.value = false;
  // What only the browser held is unsaved again.
  if (lineage && wanted.value) markSaved(lineage, { ...wanted.value, work: {} });
}

export async function restore(): Promise<void> {
  // Opening a database would create it.
  const databases = await indexedDB.databases().catch(() => []);
  if (!databases.some(({ name }) => name === DATABASE)) return;
  const content = await stored<Blob | undefined>((store) => store.get(FILE));
  holdsStudy.value = content !== undefined;
  if (!content || study.value) return;
  await open(Promise.resolve([hold(FILE, content)]));
  keptLineage.value = wanted.value?.pinned ? (study.peek()?.lineage ?? null) : null;
}

async function keep(source: Source, lineage: symbol): Promise<void> {
  const content = await packed(source).catch(() => undefined); // a change that fails is not kept
  if (!content || keptLineage.value !== lineage) return;
  await stored((store) => store.put(content, FILE));
  holdsStudy.value = true;
  markSaved(lineage, source);
}

effect(() => {
  const [source, lineage] = [wanted.value, keptLineage.value];
  if (!isKept.value || !source || !lineage) return undefined;
  const timer = setTimeout(() => keep(source, lineage).catch(() => complain(NO_ROOM)), QUIET_MS);
  return (): void => clearTimeout(timer);
});

// A study that was replaced can still be reached by Undo, and so can still be lost.
const atRisk = new Set<symbol>();
const warn = (event: Event): void => event.preventDefault();

effect(() => {
  const lineage = study.value?.lineage;
  if (lineage && isUnsaved.value) atRisk.add(lineage);
  else if (lineage) atRisk.delete(lineage);
  if (atRisk.size > 0) addEventListener("beforeunload", warn);
  else removeEventListener("beforeunload", warn);
});
