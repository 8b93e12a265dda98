import type { JSX } from "preact";
import { saying } from "../state/source";
import { revise, type Study } from "../state/study";
import { Note } from "../ui/blocks";
import { Button } from "../ui/controls";
import type { Level } from "./LabelEditor";

/** Whole numbers may be ratings or the names of categories, and only the user knows. */
export function ScaleQuestion({ reading }: Study): JSX.Element | null {
  const { undecided, question, labels } = reading;
  if (!undecided.includes(question)) return null;
  const answer = (level: Level): void =>
    revise((source) => undecided.reduce((said, name) => saying(said, name, { level }), source));
  return (
    <Note tone="warn">
      <div class="row apart">
        <p>
          <strong>
            Are {labels[0]} to {labels.at(-1)} ratings, or the names of categories?
          </strong>{" "}
          The figures depend on it.
          {undecided.length > 1 && ` Your answer holds for ${undecided.join(", ")}.`}
        </p>
        <div class="row">
          <Button onClick={() => answer("interval")}>Ratings</Button>
          <Button onClick={() => answer("nominal")}>Categories</Button>
        </div>
      </div>
    </Note>
  );
}
