// The study over time, and who changed.
import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { FEWEST_DRAWN, peopleOverTime, periodChart } from "../charts/time";
import { counted } from "../format";
import { type Fitted, updating } from "../state/study";
import { Card, Lead, Note } from "../ui/blocks";

export function Time({ analysis }: Fitted): JSX.Element | null {
  const { timeline, leads, annotators } = analysis;
  if (!timeline) return null;
  const changed = annotators.filter((row) => row.changed_at).map((row) => row.annotator);
  const has = (figure: "accuracy" | "seconds"): boolean =>
    timeline.annotators.some((row) => row[figure] !== null && row.judgments >= FEWEST_DRAWN);
  return (
    <div class="view" aria-busy={updating.value}>
      <Lead title={timeline.headline} />
      {leads.changes && (
        <Note tone="warn">
          <p>{leads.changes}</p>
        </Note>
      )}
      <Card title="Agreement">
        {timeline.by_files && (
          <p class="muted">
            The judgments have no times, so the files stand in the order that they were added.
          </p>
        )}
        {timeline.undated > 0 && (
          <p class="muted">
            This leaves out {counted(timeline.undated, "judgment")} without a time.
          </p>
        )}
        {timeline.periods.some((row) => row.alpha !== null) && (
          <Figure chart={periodChart(timeline)} />
        )}
      </Card>
      <div class="columns">
        {has("accuracy") && (
          <Card title="Each person’s accuracy">
            <Figure chart={peopleOverTime(timeline, changed, "accuracy")} />
            <p class="small muted">
              A line is a person, in the periods where they gave {FEWEST_DRAWN} judgments or more.
              {changed.length > 0 && " Red lines are those who changed."}
            </p>
          </Card>
        )}
        {has("seconds") && (
          <Card title="Each person’s pace">
            <Figure chart={peopleOverTime(timeline, changed, "seconds")} />
          </Card>
        )}
      </div>
    </div>
  );
}
