// "Watch a folder": follow an annotation tool's output, and refit when it changes.
import { signal } from "@preact/signals";
import { ask, type HeldFile, type Problem } from "../python/client";
import { byPath, checkCount, type Placed, take, unreadable } from "./intake";
import { edited, request, type Source } from "./source";
import { failed, failure, load, study, updating, wanted } from "./study";

declare global {
  var showDirectoryPicker: (() => Promise<FileSystemDirectoryHandle>) | undefined;
}

export interface Watch {
  folder: string;
  updated?: Date;
  /** Why the folder's latest state could not be read. The last good results stay. */
  trouble?: string;
}

const POLL_MS = 1000;
/** A file that is still changing may be half written, but a busy folder must not wait for ever. */
const MOST_POLLS_WAITED = 10;
const SAME_STUDY =
  "The study on screen came from a folder of this name. Go on with it, and with your work on it?";

export const canWatch = "showDirectoryPicker" in globalThis;
export const watch = signal<Watch | null>(null);

let followed: FileSystemDirectoryHandle | undefined;

export function stopWatching(): void {
  followed = undefined;
  watch.value = null;
}

export async function startWatching(): Promise<void> {
  const folder = await showDirectoryPicker?.().catch(() => undefined);
  if (!folder) return;
  followed = folder;
  watch.value = { folder: folder.name };
  const poll = poller(folder);
  while (followed === folder) {
    const news = await poll().catch(({ message }: Problem) => ({ trouble: message }));
    if (news && followed === folder) watch.value = { ...(watch.value as Watch), ...news };
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function poller(folder: FileSystemDirectoryHandle): () => Promise<Partial<Watch> | undefined> {
  const isFromFolder = ({ name }: HeldFile): boolean => name.startsWith(`${folder.name}/`);
  const earlier = study.value?.source.files.some(isFromFolder) ? study.value.lineage : undefined;
  // Another folder may have the same name, and its items the same ids.
  const lineage = earlier && confirm(SAME_STUDY) ? earlier : Symbol();
  let seen: string | undefined;
  let tried: string | undefined;
  let given: HeldFile[] = [];
  let waited = 0;
  let shown = false;

  return async (): Promise<Partial<Watch> | undefined> => {
    const placed = byPath(await list(folder, folder.name, []).catch(unreadable));
    const state = JSON.stringify(
      placed.map(({ path, file }) => [path, file.size, file.lastModified]),
    );
    const changing = seen !== undefined && state !== seen;
    seen = state;
    shown ||= study.value?.lineage === lineage;
    if (shown && study.value?.lineage !== lineage && !updating.value) stopWatching();
    const isUndone = given.some((file) => !wanted.value?.files.some(({ id }) => id === file.id));
    if ((state === tried && !isUndone) || updating.value) return undefined;
    waited += 1;
    if (changing && waited < MOST_POLLS_WAITED) return undefined;

    const files = await take(placed);
    const before = study.value?.lineage === lineage ? wanted.value : undefined;
    const reading =
      before &&
      (await ask<Source["reading"] | null>(
        request("project.reading_for", { source: before, files }),
      ));
    if (followed !== folder) return undefined;
    const source =
      (study.value?.lineage === lineage && wanted.value) || (await edited("opened", { files: [] }));
    const next = {
      ...source,
      reading: reading ?? source.reading,
      files: [...files, ...source.files.filter((own) => !isFromFolder(own))],
    };
    // Undo is for the user's own changes, and cannot take a file out of the folder.
    const problem = await load(next, lineage, shown ? () => undefined : undefined);
    // A change of settings can overtake the refit, but it takes these files with it.
    [tried, waited, given] = [state, 0, problem ? [] : files];
    shown ||= study.value?.lineage === lineage;
    if (problem?.readings) {
      failed(problem, next, lineage);
      return { trouble: undefined };
    }
    if (problem) throw problem;
    if (failure.value?.source?.files.some(isFromFolder)) failure.value = null;
    return { updated: new Date(), trouble: undefined };
  };
}

async function list(
  folder: FileSystemDirectoryHandle,
  path: string,
  found: Placed[],
): Promise<Placed[]> {
  for await (const [name, handle] of folder.entries()) {
    try {
      if (handle instanceof FileSystemDirectoryHandle) await list(handle, `${path}/${name}`, found);
      else checkCount(found.push({ path: `${path}/${name}`, file: await handle.getFile() }));
    } catch (error) {
      // Tools save by way of a temporary file, which can be gone by the time it is opened.
      if ((error as Error).name !== "NotFoundError") throw error;
    }
  }
  return found;
}
