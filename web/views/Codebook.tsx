import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format";
import { type Fitted, updating } from "../state/study";
import { Card, Lead, More, Tag } from "../ui/blocks";
import { Button } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { LabelName } from "../ui/marks";
import { ItemDialog } from "./ItemDialog";

const flag = ({ flagged }: { flagged: boolean }): JSX.Element | false =>
  flagged && <Tag tone="bad">flagged</Tag>;

export function CodebookView(study: Fitted): JSX.Element {
  const { analysis } = study;
  const { pairs, items, method, searched } = analysis.codebook;
  const hasFlags = searched && [...pairs, ...items].some((row) => row.flagged);
  const [opened, setOpened] = useState<string>();
  return (
    <div class="view" aria-busy={updating.value}>
      <Lead title={analysis.leads.codebook}>
        <More title="How this is worked out">
          <p class="muted">{method}</p>
        </More>
      </Lead>
      {hasFlags && pairs.length > 0 && (
        <Card title="Pairs of labels">
          <DataTable
            label="Pairs of labels"
            rows={pairs}
            limit={6}
            columns={[
              { title: "The ablest say", cell: (pair) => <LabelName label={pair.ablest} /> },
              { title: "The others say", cell: (pair) => <LabelName label={pair.others} /> },
              { title: "Items", figure: (pair) => count(pair.items) },
              pairs.some((pair) => pair.flagged) && { title: "Evidence", cell: flag },
            ]}
          />
        </Card>
      )}
      {items.length > 0 && (
        <Card title="Items most worth discussing">
          <DataTable
            label="Items most worth discussing"
            rows={items}
            limit={15}
            columns={[
              {
                title: "Item",
                kind: "prose",
                cell: ({ item, text }) => (
                  <>
                    <Button look="link" onClick={() => setOpened(item)}>
                      {item}
                    </Button>
                    <span class="lines">{text}</span>
                  </>
                ),
              },
              { title: "Votes", cell: (row) => <span class="clipped">{row.votes}</span> },
              hasFlags && {
                title: "The ablest say",
                cell: (row) => row.ablest && <LabelName label={row.ablest} />,
              },
              hasFlags && {
                title: "The others say",
                cell: (row) => row.others && <LabelName label={row.others} />,
              },
              items.some((item) => item.flagged) && { title: "Evidence", cell: flag },
            ]}
          />
        </Card>
      )}
      {opened !== undefined && (
        <ItemDialog item={opened} study={study} onClose={() => setOpened(undefined)} />
      )}
    </div>
  );
}
