import type { JSX } from "preact";
import { count, probability, signed } from "../format";
import type { ItemDetail } from "../python/answers";
import { useAnswer } from "../state/answer";
import type { Source } from "../state/source";
import { Asked } from "../ui/Asked";
import { DataTable } from "../ui/DataTable";
import { Dialog } from "../ui/Dialog";
import { Bar, colourOf, LabelName } from "../ui/marks";

interface Props {
  item: string;
  source: Source;
  onClose(): void;
}

export function ItemDialog({ item, source, onClose }: Props): JSX.Element {
  const answer = useAnswer<ItemDetail>("study.item", { source, item });
  return (
    <Dialog title={`Item ${item}`} onClose={onClose}>
      <Asked answer={answer}>
        {(detail) => (
          <>
            {detail.text && <blockquote>{detail.text}</blockquote>}
            <p>{detail.reading}</p>
            {detail.votes.length > 0 && <Evidence {...detail} />}
          </>
        )}
      </Asked>
    </Dialog>
  );
}

function Evidence({ probabilities, votes, weights }: ItemDetail): JSX.Element {
  const heaviest = votes.reduce((most, { weight }) => Math.max(most, Math.abs(weight ?? 0)), 0);
  return (
    <>
      <DataTable
        label="Probability of each label"
        rows={probabilities}
        limit={8}
        columns={[
          { title: "Label", cell: (row) => <LabelName label={row.label} /> },
          { title: "Votes", figure: (row) => count(row.votes) },
          {
            title: "Probability",
            figure: (row) => (
              <span class="with-bar">
                <Bar value={row.p ?? 0} colour={colourOf(row.label)} /> {probability(row.p)}
              </span>
            ),
          },
        ]}
      />
      <h3>Who said what</h3>
      <DataTable
        label="Who said what"
        rows={votes}
        columns={[
          { title: "Annotator", cell: (vote) => vote.annotator ?? "Not named" },
          { title: "Said", cell: (vote) => <LabelName label={vote.label} /> },
          {
            title: "Weight",
            figure: ({ weight, label }) => (
              <span class="with-bar">
                <Bar value={(weight ?? 0) / (heaviest || 1)} colour={colourOf(label)} />{" "}
                {signed(weight)}
              </span>
            ),
          },
        ]}
      />
      <p class="small muted">{weights}</p>
    </>
  );
}
