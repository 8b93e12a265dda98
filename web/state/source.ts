// Everything that results depend on: the files, and what the user has said about them.
import type { Level } from "../python/answers";
import type { HeldFile, Request } from "../python/client";

/** Python writes the options that name columns, and the page only hands them back. */
export interface ReadOptions {
  layout?: string;
  header?: string;
  multi_label?: string;
  /** For every question. Only needed where the files cannot be read without it. */
  level?: string;
  encoding?: string;
  missing?: string | string[];
  not_missing?: string[];
  exclude?: readonly string[];
}

/** What belongs to one question's labels. */
export interface Scale {
  level?: Level;
  order?: string[];
  merge?: Record<string, string>;
}

export interface Settings {
  model: string;
  threshold: string;
  settle_after: string;
  escalate_after: string;
  seed: string;
}

export interface Source {
  files: HeldFile[];
  reading: ReadOptions;
  /** None means the first. */
  question?: string;
  scales: Record<string, Scale>;
  /** Known answers, by question. */
  gold: Record<string, HeldFile>;
  settings: Settings;
}

export const sourceOf = (files: HeldFile[]): Source => ({
  files,
  reading: {},
  scales: {},
  gold: {},
  settings: { model: "auto", threshold: "0.95", settle_after: "2", escalate_after: "", seed: "0" },
});

export const without = (source: Source, file?: HeldFile): Source => ({
  ...source,
  files: source.files.filter((other) => other !== file),
  gold: Object.fromEntries(Object.entries(source.gold).filter(([, other]) => other !== file)),
});

let lastId = 0;

export function hold(name: string, content: BlobPart): HeldFile {
  lastId += 1;
  return { id: lastId, name, content: new Blob([content]) };
}

/** A request for a job. Files anywhere among its arguments go to Python, which sees their ids. */
export function request(job: string, args: object = {}): Request {
  const files: HeldFile[] = [];
  const body = JSON.stringify(args, (_, value) => {
    if (!(value?.content instanceof Blob)) return value;
    files.push(value);
    return value.id;
  });
  return { job, files, body };
}
