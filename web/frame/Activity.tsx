import type { JSX } from "preact";
import { activity, cancel } from "../python/client";
import { study, updating } from "../state/study";
import { Button } from "../ui/controls";

/** What Python is doing, for the eye and for screen readers. */
export function Activity(): JSX.Element {
  const { value: work } = activity;
  const outcome = study.value?.analysis?.overview.headline;
  return (
    <>
      <p class="unseen" role="status">
        {work && (updating.value || !outcome) ? work.stage : outcome}
      </p>
      {work && (
        <div class="activity">
          <span class="small">{work.stage}…</span>
          <progress aria-label={work.stage} value={work.done} />
          <Button onClick={cancel}>Cancel</Button>
        </div>
      )}
    </>
  );
}
