import type { ComponentChildren, JSX } from "preact";
import type { Answer } from "../state/answer";
import { Button } from "./controls";

interface Props<T> {
  answer: Answer<T>;
  children(value: T): ComponentChildren;
}

/** An answer from Python: awaited, out of date, refused or ready. */
export function Asked<T>({ answer, children }: Props<T>): JSX.Element {
  const { value, problem, stale, retry } = answer;
  if (problem) {
    return (
      <div class="note warn row apart" role="alert" aria-busy={stale}>
        <p>{problem.message}</p>
        {problem.kind !== "input" && <Button onClick={retry}>Try again</Button>}
      </div>
    );
  }
  if (value === undefined) return <p class="muted waiting">Working it out…</p>;
  return (
    <div class="view" aria-busy={stale}>
      {children(value)}
    </div>
  );
}
