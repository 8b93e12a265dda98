import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { count } from "../format";
import {
  backTo,
  beforeAdding,
  type Failure,
  failure,
  joinReplaced,
  replaced,
  type Study,
  study,
} from "../state/study";
import { stopWatching, type Watch, watch } from "../state/watch";
import { More } from "../ui/blocks";
import { Button } from "../ui/controls";
import { ReadingEditor } from "../views/ReadingEditor";

/** What the user must know before reading on, whichever view is open. */
export function Messages(): JSX.Element {
  const [earlier, before, now] = [replaced.value, beforeAdding.value, study.value];
  return (
    <>
      {failure.value && <Failed {...failure.value} />}
      {watch.value && <Watching {...watch.value} />}
      {before && now && !watch.value && <Added before={before} now={now} />}
      {earlier && !watch.value && (
        <div class="note row apart">
          <p>This is a new study. Did you mean to add these files to the one before?</p>
          <div class="row">
            <Button onClick={joinReplaced}>Join the two</Button>
            <Button onClick={() => backTo(earlier)}>Go back to it</Button>
            <Button look="link" onClick={() => (replaced.value = null)}>
              Dismiss
            </Button>
          </div>
        </div>
      )}
    </>
  );
}

const MOST_LABELS_NAMED = 5;

const settled = ({ analysis }: Study): number | undefined =>
  analysis?.overview.status.find(({ status }) => status === "settled")?.items;

function Added({ before, now }: { before: Study; now: Study }): JSX.Element {
  const change = (of: (study: Study) => number | undefined): string =>
    `${count(of(before))} to ${count(of(now))}`;
  const known = new Set(before.reading.labels);
  const fresh = now.reading.labels.filter((label) => !known.has(label));
  const named = fresh.slice(0, MOST_LABELS_NAMED).map((label) => `“${label}”`);
  return (
    <div class={`note row apart ${fresh.length > 0 ? "warn" : ""}`}>
      <p role="status">
        With the added files, judgments went from {change(({ reading }) => reading.judgments)} and
        settled labels from {change(settled)}.{" "}
        {fresh.length > 0 &&
          `Check for typing slips, since these labels are new: ${named.join(", ")}${fresh.length > named.length ? ", …" : "."}`}
      </p>
      <div class="row">
        <Button onClick={() => backTo(before)}>Undo</Button>
        <Button look="link" onClick={() => (beforeAdding.value = null)}>
          Dismiss
        </Button>
      </div>
    </div>
  );
}

function Failed({ problem, source, retry }: Failure): JSX.Element {
  const { kind, message, readings } = problem;
  const note = useRef<HTMLDivElement>(null);
  useEffect(() => note.current?.scrollIntoView({ block: "nearest" }), [problem]);
  const look = readings ? "card" : `note ${kind === "cancelled" ? "" : "bad"}`;
  const editor = source && retry && (
    <ReadingEditor
      key={JSON.stringify(readings)}
      source={source}
      offers={readings}
      onApply={retry}
    />
  );
  return (
    <div ref={note} class={`stack ${look}`}>
      {readings && <h2>Which reading is right?</h2>}
      <div class="row apart">
        <p role="alert">
          {message} {study.value && source && "The results below are unchanged."}
        </p>
        <div class="row">
          {retry && kind !== "input" && <Button onClick={retry}>Try again</Button>}
          <Button look="link" onClick={() => (failure.value = null)}>
            Dismiss
          </Button>
        </div>
      </div>
      {readings
        ? editor
        : problem.reading && (
            <More title="Say how to read it">
              <div class="card stack">{editor}</div>
            </More>
          )}
    </div>
  );
}

function Watching({ folder, updated, trouble }: Watch): JSX.Element {
  return (
    <div class={`note row apart ${trouble ? "warn" : ""}`}>
      <p>
        Watching <strong>{folder}</strong>.{" "}
        {updated && `Last updated at ${updated.toLocaleTimeString()}.`}{" "}
        {trouble && `Waiting for the next change, since it cannot be read just now: ${trouble}`}
      </p>
      <Button onClick={stopWatching}>Stop watching</Button>
    </div>
  );
}
