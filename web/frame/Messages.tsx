import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useAnswer } from "../state/answer";
import {
  beforeAdding,
  type Failure,
  failure,
  joinReplaced,
  replaced,
  type Study,
  study,
  takeOut,
  undo,
} from "../state/study";
import { stopWatching, type Watch, watch } from "../state/watch";
import { More } from "../ui/blocks";
import { Button } from "../ui/controls";
import { ReadingEditor } from "../views/ReadingEditor";

/** What the user must know before reading on, whichever view is open. */
export function Messages(): JSX.Element {
  const [before, now] = [beforeAdding.value, study.value];
  return (
    <>
      {failure.value && <Failed {...failure.value} />}
      {watch.value && <Watching {...watch.value} />}
      {before && now && <Added before={before} now={now} />}
      {replaced.value && !watch.value && (
        <div class="note row apart">
          <p>This is a new study. Did you mean to add these files to the one before?</p>
          <div class="row">
            <Button onClick={joinReplaced}>Join the two</Button>
            <Button onClick={undo}>Go back to it</Button>
            <Button look="link" onClick={() => (replaced.value = false)}>
              Dismiss
            </Button>
          </div>
        </div>
      )}
    </>
  );
}

function Added({ before, now }: { before: Study; now: Study }): JSX.Element {
  const people = before.analysis?.annotators ?? [];
  const was = before.reading.question === now.reading.question && {
    alpha: before.reading.alpha.value,
    verdicts: Object.fromEntries(people.map((row) => [row.annotator, row.verdict])),
    changed: people.filter((row) => row.changed_at).map((row) => row.annotator),
  };
  const contents = {
    before: before.reading.contents,
    now: now.reading.contents,
    was: was || null,
    earlier: before.source,
    source: now.source,
  };
  const changes = useAnswer<string[]>("added.changes", contents).value;
  return (
    <div class="note row apart">
      <p role="status">{changes?.join(" ")}</p>
      <div class="row">
        {!watch.value && now.source.files.length > before.source.files.length && (
          <Button onClick={() => takeOut(before.source)}>Take them out</Button>
        )}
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
