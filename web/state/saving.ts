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
const STAMP = "stamp";
const QUIET_MS = 700;

const NO_ROOM: Problem = {
  kind: "input",
  message: "This browser would not keep the study. Use “Save study” instead.",
};

const OVERTAKEN: Problem = {
  kind: "input",
  message:
    "Another tab has changed the study that this browser keeps, so this tab's work is not kept. " +
    "Use “Save study” for it, or reload the page to go on from the other tab's.",
};

const FORGOTTEN: Problem = {
  kind: "input",
  message: "Another tab made this browser forget the study. Save it, or keep it again.",
};

/** Of the kept study, as this tab last read or wrote it. Each writing has a new one. */
let stamp: number | undefined;
/** A tab that has only opened the kept study must not write it, and so overtake another tab. */
let restored: Source | undefined;

/** The study that this browser keeps. Another that is opened does not take its place unasked. */
const keptLineage = signal<symbol | null>(null);

export const isKept = computed(
  () => keptLineage.value !== null && keptLineage.value === study.value?.lineage,
);
/** The study that opened by itself, since the browser kept it. */
export const reopened = signal<symbol | null>(null);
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

export async function keepHere(): Promise<void> {
  const held = await stored<number | undefined>((store) => store.get(STAMP)).catch(() => undefined);
  const isTaken = held !== undefined || holdsStudy.value;
  if (isTaken && !confirm("This browser keeps one study. Put this one in its place?")) return;
  [stamp, restored] = [held, undefined];
  keptLineage.value = study.value?.lineage ?? null;
}

export async function forget(): Promise<void> {
  keepNoLonger();
  await done(indexedDB.deleteDatabase(DATABASE));
  holdsStudy.value = false;
  forgetting.postMessage(null);
}

/** What only the browser held is unsaved again. */
function keepNoLonger(): void {
  const lineage = keptLineage.value;
  keptLineage.value = null;
  if (lineage && wanted.value) markSaved(lineage, { ...wanted.value, work: {} });
}

const forgetting = new BroadcastChannel(DATABASE);

forgetting.onmessage = (): void => {
  if (keptLineage.value) complain(FORGOTTEN);
  keepNoLonger();
  holdsStudy.value = false;
};

export async function restore(): Promise<void> {
  // Opening a database would create it.
  const databases = await indexedDB.databases().catch(() => []);
  if (!databases.some(({ name }) => name === DATABASE)) return;
  stamp = await stored((store) => store.get(STAMP));
  const content = await stored<Blob | undefined>((store) => store.get(FILE));
  holdsStudy.value = content !== undefined;
  if (!content || study.value) return;
  await open(Promise.resolve([hold(FILE, content)]));
  restored = wanted.value;
  keptLineage.value = wanted.value?.pinned ? (study.peek()?.lineage ?? null) : null;
  reopened.value = keptLineage.value;
}

async function keep(source: Source, lineage: symbol): Promise<void> {
  const content = await packed(source).catch(() => undefined); // a change that fails is not kept
  if (!content || keptLineage.value !== lineage) return;
  let isOurs = false;
  // In one transaction, so that no other tab can write between the look and the writing.
  await stored((store) => {
    const look = store.get(STAMP);
    look.onsuccess = (): void => {
      isOurs = look.result === stamp;
      if (!isOurs) return;
      [stamp, restored] = [Math.random(), undefined];
      store.put(content, FILE);
      store.put(stamp, STAMP);
    };
    return look;
  });
  if (!isOurs) {
    keptLineage.value = null;
    return complain(OVERTAKEN);
  }
  holdsStudy.value = true;
  markSaved(lineage, source);
}

effect(() => {
  const [source, lineage] = [wanted.value, keptLineage.value];
  if (!isKept.value || !source || !lineage || source === restored) return undefined;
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
