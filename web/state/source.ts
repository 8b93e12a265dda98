// Everything that results depend on: the files, what the user has said about them, and their work.
import type { Handed, Project, ReadOptions, Work } from "../python/answers";
import { ask, type HeldFile, type Request } from "../python/client";

export type Source = Project<HeldFile>;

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

/** The project that one of Python's `project` jobs makes. */
export async function edited(job: string, args: object, unwanted?: AbortSignal): Promise<Source> {
  const asked = request(`project.${job}`, args);
  const project = await ask<Project<Handed>>(asked, unwanted);
  const known = new Map(asked.files.map((file) => [file.id, file]));
  const held = ({ name, id, base64 }: Handed): HeldFile => {
    const file = known.get(id ?? Number.NaN);
    return file?.name === name ? file : hold(name, file?.content ?? decoded(base64));
  };
  const { files, unlabelled } = project;
  return { ...project, files: files.map(held), unlabelled: unlabelled && held(unlabelled) };
}

function decoded(base64: string): BlobPart {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** The user's names can be anything, such as "constructor". */
export function own<T>(record: Record<string, T> | null | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

export function omitting<T>(record: Record<string, T>, name: string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([other]) => other !== name));
}

/** The options for one file or question. */
export const saidOf = (source: Source, name: string): ReadOptions =>
  own(source.reading.only_for, name) ?? {};

export function saying(source: Source, name: string, more: ReadOptions): Source {
  const only_for = { ...source.reading.only_for, [name]: { ...saidOf(source, name), ...more } };
  return { ...source, reading: { ...source.reading, only_for } };
}

export const goldFiles = (source: Source): HeldFile[] =>
  source.files.filter(({ name }) => saidOf(source, name).treat_as === "gold");

export const workOn = (source: Source, question: string): Work =>
  own(source.work, question) ?? {
    decisions: {},
    audit: null,
    ranking: { by: "", prompt_column: "", label: "", better: "" },
    judge_test: { epsilon: 0.15, by: "", sample: "", sample_size: 0 },
  };

/** Which question is on screen is no part of the work. */
export const isSame = (one?: Source, other?: Source): boolean =>
  one !== undefined &&
  Object.entries(one).every(
    ([key, value]) => key === "question" || other?.[key as keyof Source] === value,
  );
