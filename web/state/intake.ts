// The ways in which files arrive: picked, dropped with their folders, or pasted.
import type { HeldFile, Problem } from "../python/client";
import { hold } from "./source";

export interface Placed {
  /** With its folders, which can name the annotator. */
  path: string;
  file: File;
}

/** A WebAssembly Python has 4 GB for the files, the study and the fit together. */
const MOST_MEGABYTES = 500;
const MOST_FILES = 20_000;

const refusal = (message: string): Problem => ({ kind: "input", message });

export function checkCount(files: number): void {
  if (files <= MOST_FILES) return;
  throw refusal(
    `That is more than ${MOST_FILES.toLocaleString("en")} files. Choose only the labels' folder.`,
  );
}

/** Copy the files at once: a browser can no longer read one that has changed on disk. */
export async function take(placed: Placed[]): Promise<HeldFile[]> {
  checkCount(placed.length);
  if (placed.length === 0) throw refusal("That folder holds no files.");
  if (placed.reduce((bytes, { file }) => bytes + file.size, 0) > MOST_MEGABYTES * 1e6) {
    throw refusal(
      `The page takes up to ${MOST_MEGABYTES} MB at a time. ` +
        "Leave out what is not labels, or use the howsure command, which takes more.",
    );
  }
  const held = [];
  for (const { path, file } of placed) {
    const content = await file.arrayBuffer().catch(() => {
      throw refusal(`${path} could not be opened. Is another program still writing it?`);
    });
    held.push(hold(path, content));
  }
  return held;
}

/** A folder lists its files in no fixed order. */
export const byPath = (placed: Placed[]): Placed[] =>
  placed.toSorted((a, b) => (a.path < b.path ? -1 : 1));

export function picked(files: File[]): Promise<HeldFile[]> {
  const placed = files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return take(files[0]?.webkitRelativePath ? byPath(placed) : placed);
}

export async function dropped({ items }: DataTransfer): Promise<HeldFile[]> {
  // The items can be read only during the event, so take them all before any wait.
  const tops = [...items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const placed: Placed[] = [];
  for (const { entry, file } of tops) {
    if (entry?.isDirectory) placed.push(...byPath(await walk(entry, []).catch(unreadable)));
    else if (file) placed.push({ path: file.name, file });
  }
  return take(placed);
}

export const pasted = async (text: string): Promise<HeldFile[]> => [hold("pasted.tsv", text)];

async function walk(entry: FileSystemEntry, found: Placed[]): Promise<Placed[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    checkCount(found.push({ path: entry.fullPath.slice(1), file }));
    return found;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextEntries = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await nextEntries(); entries.length > 0; entries = await nextEntries()) {
    for (const child of entries) await walk(child, found);
  }
  return found;
}

export function unreadable(error: unknown): never {
  throw error instanceof Error ? refusal("Part of that folder could not be opened.") : error;
}
