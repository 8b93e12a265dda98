// The study on screen. It changes only when a newer one has been read, so nothing is lost to a
// bad file, a cancel or a crash, and only the latest change can finish.
import { batch, computed, signal } from "@preact/signals";
import type { Analysis, Handed, Items, Project, Reading, Settings, Work } from "../python/answers";
import { ask, type HeldFile, NOT_DOWNLOADED, type Problem } from "../python/client";
import { go, route } from "./route";
import { edited, hold, isSame, request, type Source, saidOf, workOn } from "./source";

export interface Study {
  source: Source;
  reading: Reading;
  /** Missing while the model is being fitted, or if that was cancelled. */
  analysis?: Analysis;
  /** Of a large study, these come a moment after the analysis. */
  items?: Items;
  /** Shared by the later states of one study, so that views keep the user's place. */
  lineage: symbol;
}

interface Step {
  source: Source;
  lineage: symbol;
}

export type Fitted = Study & { analysis: Analysis };

export interface Failure {
  problem: Problem;
  source?: Source;
  lineage?: symbol;
  /** Try again, with the source as the user has corrected it. */
  retry?(source?: Source): void;
}

export type Example =
  "labels" | "ratings" | "preferences" | "judges" | "groups" | "weeks" | "coders";

/** An example with its first results, which the build worked out. */
interface Prepared {
  text: string;
  project: Project<Handed>;
  read: Reading;
  analyze: Analysis;
  items: Items;
}

const examples = new WeakSet<HeldFile>();

export const isExample = ({ files }: Source): boolean => files.some((file) => examples.has(file));

export async function prepared<T>(name: Example | "preview"): Promise<T> {
  const response = await fetch(new URL(`examples/${name}.json`, import.meta.url));
  return response.json();
}

export const isAllGold = (analysis?: Analysis): boolean =>
  analysis?.overview.status.every(({ status, items }) => status === "gold" || !items) ?? false;
export const isRated = (kind: Reading["kind"]): boolean =>
  kind === "rating" || kind === "measurement";

/** About as many judgments as a browser fits in FLASH_MS. */
const SMALL_STUDY = 30_000;
const FLASH_MS = 500;

const kept = signal<Study | null>(null);
const arriving = signal<Study | null>(null);
const pending = signal<Step | null>(null);
/** Decisions and answers that come too quickly to analyse one by one. */
const draft = signal<Source["work"] | null>(null);
const past = signal<Step[]>([]);
const future = signal<Step[]>([]);
let change = new AbortController();

export const study = computed(() => arriving.value ?? kept.value);
export const updating = computed(() => pending.value !== null);
export const hasDraft = computed(() => draft.value !== null);
export const canUndo = computed(() => past.value.length > 0 && !updating.value);
export const canRedo = computed(() => future.value.length > 0 && !updating.value);
/** The source as it was opened or last saved, by study. */
export const unchanged = signal(new Map<symbol, Source>());
export const failure = signal<Failure | null>(null);
/** Whether the files on screen took the place of a study that they may be meant to join. */
export const replaced = signal(false);
/** The study before files were added to it, to show what they brought. */
export const beforeAdding = signal<Study | null>(null);
const fromSheets = new WeakSet<Source["work"]>();

/** The source as last asked for, so that changes in quick succession add up. */
export const wanted = computed(() => {
  const { value: next } = pending;
  const source = next && next.lineage === study.value?.lineage ? next.source : study.value?.source;
  const isOwn = study.value?.lineage === kept.value?.lineage;
  return source && draft.value && isOwn ? { ...source, work: draft.value } : source;
});

function now(): Step | undefined {
  const { value: shown } = kept;
  if (!shown) return undefined;
  return {
    source: { ...shown.source, work: draft.value ?? shown.source.work },
    lineage: shown.lineage,
  };
}

function remember(before: Step, after?: Source): void {
  if (isSame(before.source, after)) return;
  past.value = [...past.value, before];
  future.value = [];
}

/** Resolves to the problem, if there was one. */
export async function load(
  source: Source,
  lineage: symbol,
  record = remember,
): Promise<Problem | undefined> {
  const [step, drafted] = [now(), draft.value];
  const unwanted = supersede();
  const isNew = lineage !== kept.value?.lineage;
  batch(() => {
    pending.value = { source, lineage };
    if (arriving.value?.lineage !== lineage) arriving.value = null;
  });
  let next: Study | undefined;
  try {
    const reading = await ask<Reading>(request("study.read", { source }), unwanted);
    next = { source, reading, lineage };
    const fitting = ask<Analysis>(request("study.analyze", { source }), unwanted);
    // Let that request leave first, so that Python fits while the page draws the counts.
    // A small study's counts would only flash, and drawing them would slow its fit.
    const wait = reading.judgments < SMALL_STUDY ? FLASH_MS : 0;
    await Promise.race([fitting, new Promise((resolve) => setTimeout(resolve, wait))]);
    if (isNew && !unwanted.aborted) arrive(next);
    next = { ...next, analysis: await fitting };
    const listing = ask<Items>(request("study.items", { source }), unwanted);
    if (isNew && !unwanted.aborted && reading.judgments >= SMALL_STUDY) arrive(next);
    const fitted = { ...next, items: await listing };
    if (isNew) replaced.value = !!kept.value && !isExample(kept.value.source) && !source.pinned;
    const before = isNew ? null : kept.value;
    const hasSheet = fromSheets.has(source.work) && source.work !== step?.source.work;
    if (before && step && (hasSheet || source.files.length > before.source.files.length)) {
      beforeAdding.value = { ...before, source: step.source };
    }
    batch(() => {
      if (step) record(step, source);
      if (isNew || draft.value === drafted) draft.value = null;
      if (!unchanged.value.has(lineage)) markSaved(lineage, source);
      settle(fitted);
    });
    return undefined;
  } catch (problem) {
    if (unwanted.aborted) return undefined;
    settle(kept.value?.analysis ? kept.value : (next ?? kept.value));
    return problem as Problem;
  }
}

function supersede(): AbortSignal {
  change.abort();
  change = new AbortController();
  beforeAdding.value = null;
  return change.signal;
}

function arrive(next: Study): void {
  const first = arriving.value?.lineage !== next.lineage;
  arriving.value = next;
  if (first && !["plan", "next", "rounds"].includes(route.value.view)) go("overview");
}

function settle(next: Study | null): void {
  batch(() => {
    kept.value = next;
    arriving.value = null;
    pending.value = null;
  });
}

async function attempt(source: Source, lineage: symbol): Promise<void> {
  failure.value = null;
  const problem = await load(source, lineage);
  if (problem) failed(problem, source, lineage);
}

export function failed(problem: Problem, source: Source, lineage: symbol): void {
  const retry = (mended = source): Promise<void> => attempt(mended, lineage);
  failure.value = { problem, source, lineage, retry };
}

export function markSaved(lineage: symbol, source: Source): void {
  unchanged.value = new Map(unchanged.value).set(lineage, source);
}

/** Start a new study, or open a saved one, from files that may still be on their way. */
export async function open(
  files: Promise<HeldFile[]>,
  unlabelled?: HeldFile | null,
): Promise<void> {
  const unwanted = supersede();
  failure.value = null;
  try {
    const source = await edited("opened", { files: await files }, unwanted);
    if (unwanted.aborted) return;
    await attempt({ ...source, unlabelled: unlabelled ?? source.unlabelled }, Symbol());
  } catch (problem) {
    if (unwanted.aborted) return;
    settle(kept.value);
    failure.value = { problem: problem as Problem, retry: () => open(files, unlabelled) };
  }
}

export async function openExample(example: Example): Promise<void> {
  const unwanted = supersede();
  failure.value = null;
  const own = await prepared<Prepared>(example).catch(() => undefined);
  if (unwanted.aborted) return;
  if (!own) {
    failure.value = { problem: NOT_DOWNLOADED, retry: () => openExample(example) };
    return;
  }
  const file = hold(own.project.files[0]?.name ?? example, own.text);
  examples.add(file);
  const source = { ...own.project, files: [file], unlabelled: null };
  const { read: reading, analyze: analysis, items } = own;
  const shown = { source, reading, analysis, items, lineage: Symbol() };
  markSaved(shown.lineage, source);
  arrive(shown);
  settle(shown);
}

export function revise(edit: (source: Source) => Partial<Source>): void {
  const source = wanted.value;
  replaced.value = false;
  if (source && study.value) attempt({ ...source, ...edit(source) }, study.value.lineage);
}

const NOTHING_NEW: Problem = {
  kind: "cancelled",
  message: "The study has all of that already, so nothing has changed.",
};
const ANOTHER_STUDY: Problem = {
  kind: "cancelled",
  message: "Another study was opened meanwhile, so those files were not added. Add them again.",
};

/** A change that Python works out. Each waits for the one before, so that none is lost. */
let edits = Promise.resolve();

function withWaiting(source: Source, { files }: Source): Source {
  const isWaiting = ({ name }: HeldFile): boolean => !source.files.some((own) => own.name === name);
  return { ...source, files: [...source.files, ...files.filter(isWaiting)] };
}

export function reviseBy(job: string, args: object | Promise<object>): void {
  const lineage = study.value?.lineage;
  const edit = async (): Promise<void> => {
    const given = await args;
    const source = wanted.value;
    // Files whose question is still open stay, and are asked about again.
    const { problem, source: asked, lineage: about } = failure.value ?? {};
    const waiting = problem?.readings && about === lineage ? asked : undefined;
    const shown = await edited(job, { source, ...given });
    const next = waiting ? withWaiting(shown, waiting) : shown;
    // Work done meanwhile is kept, unless this very change is to the work.
    const keepsWork = JSON.stringify(next.work) === JSON.stringify(source?.work);
    if (study.value?.lineage !== lineage) return complain(ANOTHER_STUDY);
    const hasNoMore = next.files.every(({ id }) => source?.files.some((file) => file.id === id));
    const readsAlike = JSON.stringify(next.reading) === JSON.stringify(source?.reading);
    if (keepsWork && hasNoMore && readsAlike) return complain(NOTHING_NEW);
    if (!keepsWork) fromSheets.add(next.work);
    revise(({ work }) => ({ ...next, work: keepsWork ? work : next.work }));
  };
  edits = edits.then(edit).catch(complain);
}

export function join(files: Promise<HeldFile[]>): void {
  reviseBy(
    "added",
    files.then((added) => ({ files: added })),
  );
}

/** Put the study on screen together with the one that it replaced. */
export async function joinReplaced(): Promise<void> {
  const { source, lineage } = study.value as Study;
  await undo();
  if (study.value?.lineage !== lineage) join(Promise.resolve([...source.files]));
}

export function setSettings(fields: Record<string, string>): void {
  const asked = request("project.settings", { source: wanted.value, fields });
  // Only these fields, since others may change while Python reads them.
  const apply = (read: Settings): void => {
    const changed = Object.entries(read).filter(([name]) => name in fields);
    revise(({ settings }) => ({ settings: { ...settings, ...Object.fromEntries(changed) } }));
  };
  ask<Settings>(asked).then(apply, complain);
}

/** Keep a decision or an answer at once. The results follow with `catchUp`. */
export function setWork(question: string, change: (work: Work) => Partial<Work>): void {
  const [source, before] = [wanted.value, now()];
  if (!source || !before) return;
  const work = workOn(source, question);
  batch(() => {
    remember(before);
    replaced.value = false;
    draft.value = { ...source.work, [question]: { ...work, ...change(work) } };
  });
}

/** Change how a question is analysed. */
export function reviseWork(question: string, change: (work: Work) => Partial<Work>): void {
  revise((source) => {
    const work = workOn(source, question);
    return { work: { ...source.work, [question]: { ...work, ...change(work) } } };
  });
}

export function catchUp(): void {
  if (draft.peek()) revise(() => ({}));
}

/** Files that were passed over may have made way for this one, so they come back. */
export function remove(file: HeldFile): void {
  revise((source) => {
    const mayReplace = (saidOf(source, file.name).treat_as ?? "annotator") === "annotator";
    const kept = Object.entries(source.reading.only_for ?? {}).filter(
      ([name, said]) => name !== file.name && !(mayReplace && said.treat_as === "nothing"),
    );
    return {
      files: source.files.filter((other) => other !== file),
      reading: { ...source.reading, only_for: Object.fromEntries(kept) },
    };
  });
}

/** Unlike undoing, this keeps the work that was done since the files were added. */
export function takeOut({ files, reading, pinned }: Source): void {
  revise(() => ({ files, reading, pinned }));
}

export const undo = (): Promise<void> => travel(past, future);
export const redo = (): Promise<void> => travel(future, past);

async function travel(from: typeof past, to: typeof past): Promise<void> {
  const step = from.value.at(-1);
  if (!step) return;
  failure.value = null;
  const problem = await load(step.source, step.lineage, (left) => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, left];
    replaced.value = false;
    beforeAdding.value = null;
  });
  if (problem) complain(problem);
}

export function complain(problem: Problem): void {
  failure.value = { problem };
}
