// What a view asks of Python for itself.
import { useEffect, useState } from "preact/hooks";
import { ask, type Problem } from "../python/client";
import { save } from "../save";
import { request } from "./source";
import { complain } from "./study";

export interface Answer<T> {
  /** While `stale`, this answers the question before. */
  value?: T;
  problem?: Problem;
  stale: boolean;
  retry(): void;
}

const TYPING_MS = 200;
const MOST_REMEMBERED = 24;
const remembered = new Map<string, unknown>();

function remember(key: string, value: unknown): void {
  remembered.set(key, value);
  for (const old of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(old);
}

/** The answer to a job, asked again whenever its arguments change. No arguments, no question. */
export function useAnswer<T>(
  job: string,
  args: object | undefined,
  typingMs = TYPING_MS,
): Answer<T> {
  const asked = args && request(job, args);
  const key = `${job} ${asked?.body}`;
  const [last, setLast] = useState<{ key?: string; value?: T; problem?: Problem }>({});
  const [tries, setTries] = useState(0);

  useEffect(() => {
    if (!asked) return undefined;
    if (remembered.has(key)) return setLast({ key, value: remembered.get(key) as T });
    const unwanted = new AbortController();
    // While someone is typing, only their last input is worth working out.
    const pause = last.key === undefined ? 0 : typingMs;
    new Promise((resolve) => setTimeout(resolve, pause))
      .then(() => ask<T>(asked, unwanted.signal))
      .then(
        (value) => {
          remember(key, value);
          setLast({ key, value });
        },
        (problem: Problem) => unwanted.signal.aborted || setLast({ key, problem }),
      );
    return (): void => unwanted.abort();
  }, [key, tries]);

  const retry = (): void => {
    setLast({});
    setTries(tries + 1);
  };
  if (!asked) return { stale: false, retry };
  if (remembered.has(key)) return { value: remembered.get(key) as T, stale: false, retry };
  return { value: last.value, problem: last.problem, stale: last.key !== key, retry };
}

export const fileFrom = (job: string, args: object = {}): Promise<Blob> => ask(request(job, args));

/** Save the file that a job makes. */
export function download(name: string, job: string, args: object = {}): void {
  fileFrom(job, { ...args, name }).then((content) => save(name, content), complain);
}
