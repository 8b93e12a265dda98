// Whether groups of annotators see the items differently.
import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { groupChart } from "../charts/forest";
import { count, fixed, percent } from "../format";
import type { Group, Groups } from "../python/answers";
import { type Fitted, updating } from "../state/study";
import { Card, Lead } from "../ui/blocks";
import { DataTable } from "../ui/DataTable";
import { GroupChoice, TruthSwitch } from "./AnnotatorOptions";

const MOST_LABELS = 8;

export function GroupsView(study: Fitted): JSX.Element | null {
  const { groups } = study.analysis;
  if (!groups) return null;
  return (
    <div class="view" aria-busy={updating.value}>
      <Lead title={groups.headline} />
      <Card
        title="Agreement within and between groups"
        actions={study.reading.attributes.length > 1 && <GroupChoice {...study} />}
      >
        <Figure chart={groupChart(groups)} />
        <p class="muted">{groups.test}</p>
      </Card>
      <Card title="How each group answers">
        <GroupTable {...groups} />
        <TruthSwitch {...study} />
      </Card>
      {groups.differ && groups.items.length > 0 && (
        <Card title="The items that divide them">
          <DataTable
            label="The items that divide them"
            rows={groups.items}
            limit={10}
            columns={[
              { title: "Item", cell: (row) => <span class="lines">{row.text || row.item}</span> },
              { title: "Votes", kind: "prose", cell: (row) => row.votes },
            ]}
          />
        </Card>
      )}
    </div>
  );
}

export function GroupTable({ table, shares }: Groups): JSX.Element {
  const labels = [...new Set(shares.map((row) => row.label))].slice(0, MOST_LABELS);
  return (
    <DataTable
      label="Groups"
      rows={table}
      columns={[
        { title: "Group", cell: (row) => row.group },
        { title: "People", figure: (row) => count(row.annotators) },
        table[0]?.mean !== undefined && { title: "Mean rating", figure: (row) => fixed(row.mean) },
        ...labels.map((label) => ({
          title: `“${label}”`,
          figure: ({ group }: Group) =>
            percent(shares.find((own) => own.group === group && own.label === label)?.share, 1),
        })),
      ]}
    />
  );
}
