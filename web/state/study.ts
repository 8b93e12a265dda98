// The study on screen. It changes only when a newer one has been read, so nothing is lost to a
// bad file, a cancel or a crash, and only the latest change can finish.
import { batch, computed, signal } from "@preact/signals";
import type { Analysis, Reading } from "../python/answers";
import { ask, type HeldFile, type Problem } from "../python/client";
import { go, route } from "./route";
import { hold, request, type Scale, type Settings, type Source, sourceOf, without } from "./source";

export interface Study {
  source: Source;
  reading: Reading;
  /** Missing while the model is being fitted, or if that was cancelled. */
  analysis?: Analysis;
  /** Shared by the later states of one study, so that views keep the user's place. */
  lineage: symbol;
}

export type Fitted = Required<Study>;

export interface Failure {
  problem: Problem;
  source?: Source;
  /** Try again, with the source as the user has corrected it. */
  retry?(source?: Source): void;
}

export const EXAMPLE = "synthetic-sarcasm.csv";
/** About as many judgments as a browser fits in FLASH_MS. */
const SMALL_STUDY = 30_000;
const FLASH_MS = 500;

const kept = signal<Study | null>(null);
const arriving = signal<Study | null>(null);
const pending = signal<{ source: Source; lineage: symbol } | null>(null);
let change = new AbortController();

export const study = computed(() => arriving.value ?? kept.value);
export const updating = computed(() => pending.value !== null);
export const failure = signal<Failure | null>(null);
/** The study that the one on screen took the place of, in case it was meant to join it. */
export const replaced = signal<Study | null>(null);
/** The study before files were added to it, to show what they brought. */
export const beforeAdding = signal<Study | null>(null);

/** The source as last asked for, so that changes in quick succession add up. */
export const wanted = computed(() => {
  const { value: next } = pending;
  return next && next.lineage === study.value?.lineage ? next.source : study.value?.source;
});

/** Resolves to the problem, if there was one. */
export async function load(source: Source, lineage: symbol): Promise<Problem | undefined> {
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
    const analysis = await fitting;
    if (isNew) replaced.value = kept.value?.source.files[0]?.name === EXAMPLE ? null : kept.value;
    const before = isNew ? null : kept.value;
    if (before && source.files.length > before.source.files.length) beforeAdding.value = before;
    settle({ ...next, analysis });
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
  if (first && route.value.view !== "plan") go("overview");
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
  if (problem) {
    failure.value = { problem, source, retry: (mended = source) => attempt(mended, lineage) };
  }
}

/** Start a new study, from files that may still be on their way. */
export async function open(files: Promise<HeldFile[]>): Promise<void> {
  const unwanted = supersede();
  try {
    const source = sourceOf(await files);
    if (!unwanted.aborted) await attempt(source, Symbol());
  } catch (problem) {
    if (unwanted.aborted) return;
    settle(kept.value);
    failure.value = { problem: problem as Problem };
  }
}

export function openExample(): Promise<void> {
  const content = ask<Blob>(request("example.labels"));
  return open(content.then((file) => [hold(EXAMPLE, file)]));
}

export function revise(edit: (source: Source) => Partial<Source>): void {
  const source = wanted.value;
  replaced.value = null;
  if (source && study.value) attempt({ ...source, ...edit(source) }, study.value.lineage);
}

export function join(files: Promise<HeldFile[]>): void {
  files.then((added) => revise((source) => ({ files: [...source.files, ...added] })), complain);
}

/** Put the study on screen together with the one that it replaced. */
export function joinReplaced(): void {
  const earlier = replaced.value?.source;
  if (earlier) revise(({ files }) => ({ ...earlier, files: [...earlier.files, ...files] }));
}

export function setSettings(settings: Partial<Settings>): void {
  revise((source) => ({ settings: { ...source.settings, ...settings } }));
}

export function setScale(question: string, scale: Scale): void {
  revise(({ scales }) => ({
    scales: { ...scales, [question]: { ...scales[question], ...scale } },
  }));
}

/** Known answers add to those in use, apart from the file that they are a newer version of. */
export function addGold(question: string, file: HeldFile, outdated?: HeldFile): void {
  revise((current) => {
    const { files, gold } = without(current, outdated);
    if (Object.hasOwn(gold, question)) return { files: [...files, file], gold };
    return { files, gold: { ...gold, [question]: file } };
  });
}

export function remove(file: HeldFile): void {
  revise((source) => without(source, file));
}

export function backTo(earlier: Study): void {
  supersede();
  settle(earlier);
  replaced.value = null;
}

export function complain(problem: Problem): void {
  failure.value = { problem };
}
