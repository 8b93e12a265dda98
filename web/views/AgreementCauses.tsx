// Why one question's agreement is what it is.
import type { ComponentChildren, JSX } from "preact";
import { Figure } from "../charts/Figure";
import { coincidenceChart, pairChart } from "../charts/matrices";
import { count, estimate, fixed, percent, signed } from "../format";
import type { Detail } from "../python/answers";
import { download, useAnswer } from "../state/answer";
import type { Study } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card } from "../ui/blocks";
import { Button } from "../ui/controls";
import { type Column, DataTable } from "../ui/DataTable";
import { LabelName } from "../ui/marks";

const FIRST_ROWS = 10;
/** Where no two annotators have this many items in common, their kappas are noise. */
const FEWEST_SHARED = 10;

function Part<Row>({
  of,
  children,
}: {
  of: Omit<Detail["labels"], "table"> & { table: Row[] };
  children: ComponentChildren;
}): JSX.Element | null {
  if (of.table.length === 0) return null;
  return (
    <Card title={of.title}>
      <p class="muted">{of.note}</p>
      {children}
    </Card>
  );
}

function TablePart<Row>(props: {
  of: Omit<Detail["labels"], "table"> & { table: Row[] };
  columns: (Column<NoInfer<Row>> | false)[];
  children?: ComponentChildren;
}): JSX.Element {
  const { of, columns } = props;
  return (
    <Part of={of}>
      <DataTable label={of.title} rows={of.table} columns={columns} limit={FIRST_ROWS} />
      {props.children}
    </Part>
  );
}

export function AgreementCauses({ source, reading }: Study): JSX.Element {
  const everything = { source, by: "" };
  const answer = useAnswer<Detail>("agreement.detail", { source });
  return (
    <Asked answer={answer}>
      {({ labels, coincidences, pairs, without, merges, disagreements }) => (
        <>
          <div class="columns">
            <TablePart
              of={labels}
              columns={[
                { title: "Label", cell: (row) => <LabelName label={row.label} /> },
                { title: "Agreement", figure: (row) => percent(row.agreement) },
                { title: "Unanimity", figure: (row) => percent(row.unanimity) },
                {
                  title: "Alpha",
                  figure: (row) => estimate(row.alpha, row.alpha_low, row.alpha_high),
                },
              ]}
            />
            <Part of={coincidences}>
              <Figure chart={coincidenceChart(coincidences.table)} />
            </Part>
          </div>
          {pairs.table.some(({ items }) => items >= FEWEST_SHARED) && (
            <Part of={pairs}>
              <Figure chart={pairChart(pairs.table)} />
            </Part>
          )}
          <div class="columns">
            <TablePart
              of={without}
              columns={[
                { title: "Without", cell: (row) => row.annotator },
                { title: "Judgments", figure: (row) => count(row.judgments) },
                { title: "Alpha", figure: (row) => fixed(row.alpha, 3) },
                { title: "Change", figure: (row) => signed(row.change, 3) },
              ]}
            />
            <TablePart
              of={merges}
              columns={[
                { title: "Label", cell: (row) => <LabelName label={row.label} /> },
                { title: "With", cell: (row) => <LabelName label={row.other} /> },
                { title: "Alpha", figure: (row) => fixed(row.alpha, 3) },
                { title: "Change", figure: (row) => signed(row.change, 3) },
              ]}
            />
          </div>
          <TablePart
            of={disagreements}
            columns={[
              { title: "Item", cell: (row) => <span class="clipped">{row.item}</span> },
              disagreements.table.some((row) => row.text) && {
                title: "Text",
                kind: "prose",
                cell: (row) => <span class="lines">{row.text}</span>,
              },
              { title: "Who said what", kind: "prose", cell: (row) => row.who || row.votes },
            ]}
          >
            <div class="row">
              {["disagreements.xlsx", "disagreements.csv"].map((name) => (
                <Button key={name} onClick={() => download(name, "agreement.file", everything)}>
                  {name}
                </Button>
              ))}
              <span class="small muted">
                All of them{reading.questions.length > 1 && ", for every question"}, with names.
              </span>
            </div>
          </TablePart>
        </>
      )}
    </Asked>
  );
}
