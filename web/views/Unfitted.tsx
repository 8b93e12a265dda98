import type { JSX } from "preact";
import { revise, updating } from "../state/study";
import { Lead } from "../ui/blocks";
import { Button } from "../ui/controls";

/** Stands in for a view while the model is being fitted, or after that was cancelled. */
export function Unfitted({ title }: { title?: string }): JSX.Element {
  if (updating.value) return <Lead title={title ?? "Fitting the model…"} />;
  return (
    <Lead title={title ?? "The model has not been fitted."}>
      <p>
        <Button look="button primary" onClick={() => revise(() => ({}))}>
          Fit the model
        </Button>
      </p>
    </Lead>
  );
}
