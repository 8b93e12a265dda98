import type { JSX } from "preact";
import { count, fixed } from "../format";
import type { Batch } from "../python/answers";
import type { HeldFile } from "../python/client";
import { download, useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { picked } from "../state/intake";
import { study as current, join, open, revise, type Study } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, More, Sentences, Tag } from "../ui/blocks";
import { Button, Check, Checks, FilePicker, Input } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { FileField } from "../ui/FileField";
import { WarmUpMeter } from "../ui/marks";
import { StatusRules } from "./ModelSettings";

const inputsFor = formPerStudy({
  judgments: "100",
  capacity: "",
  cost: "",
  redundancy: "",
  items_only: false,
  away: [] as readonly string[],
  newcomers: "",
  unlabelled: null as HeldFile | null,
});

/** The list of items for a first batch, which the study that its answers start takes over. */
export const firstItems = (): HeldFile | null => inputsFor().values.value.unlabelled;

function addAnswers(files: File[]): void {
  if (current.value) join(picked(files));
  else open(picked(files), firstItems());
}

const DOWNLOADS = [
  ["batch.csv", "csv", "Download CSV"],
  ["batch.xlsx", "xlsx", "Excel"],
  ["label-studio-tasks.json", "label-studio", "Label Studio tasks"],
] as const;

export function NextBatch({ study }: { study?: Study }): JSX.Element {
  const { values, bind } = inputsFor(study?.lineage);
  const { items_only } = values.value;
  const unlabelled = study ? study.source.unlabelled : firstItems();
  const args =
    study || unlabelled ? { source: study?.source, ...values.value, unlabelled } : undefined;
  const setList = (file: HeldFile | null): void =>
    study ? revise(() => ({ unlabelled: file })) : bind("unlabelled").onChange(file);
  const answer = useAnswer<Batch>("planning.next_batch", args);
  const team = study?.reading.annotators ?? [];
  return (
    <>
      <Lead title="Who should label what next?">
        {!study && <p class="muted">Drop your labels so far, or begin with a list of items.</p>}
      </Lead>
      <div class="card stack">
        <div class="fields">
          <Input
            kind="number"
            label="Judgments"
            hint="The size of the batch."
            {...bind("judgments")}
          />
          <Input
            kind="number"
            label="Capacity"
            hint="The most for one person."
            {...bind("capacity")}
          />
          <Input
            kind="number"
            label="Cost per judgment"
            hint="To show money saved."
            {...bind("cost")}
          />
          <Input
            kind="number"
            label="Compare with"
            hint="A fixed number of annotators per item."
            {...bind("redundancy")}
          />
        </div>
        <div class="row apart">
          <FileField value={unlabelled} onChange={setList}>
            Add a list of unlabelled items
          </FileField>
          <Check label="Items only, for an open crowd" {...bind("items_only")} />
        </div>
        {!items_only && (
          <More title="Who is available" open={!study}>
            {team.length > 0 && <Checks label="Not available" of={team} {...bind("away")} />}
            <Input label="Newcomers" hint="Names, with commas between." {...bind("newcomers")} />
          </More>
        )}
        {study && <StatusRules settings={study.source.settings} />}
      </div>
      {args && (
        <Asked answer={answer}>{(batch) => <Assignments batch={batch} args={args} />}</Asked>
      )}
    </>
  );
}

function Assignments({ batch, args }: { batch: Batch; args: object }): JSX.Element {
  const { rows, workload, expert } = batch;
  const downloads = DOWNLOADS.map(([name, format, words]) => (
    <Button
      key={name}
      look={format === "csv" ? "button primary" : "button"}
      onClick={() => download(name, "planning.batch_file", { ...args, format })}
    >
      {words}
    </Button>
  ));
  return (
    <>
      <div class="note stack" role="status">
        <p class="recommendation">{batch.summary}</p>
        <p>
          {batch.settled_reading} {batch.savings.reading}
        </p>
      </div>
      {batch.warm_up && <WarmUpMeter warmUp={batch.warm_up} />}
      <Sentences of={batch.notes} />
      {rows.length > 0 && (
        <Card title="The batch" actions={downloads}>
          <div class="row">
            <p class="muted">
              Have the{" "}
              {rows[0]?.annotator === undefined ? "annotator and label columns" : "label column"}{" "}
              filled in, then bring the file back.
            </p>
            <FilePicker onPick={addAnswers}>Add the answers</FilePicker>
          </div>
          <DataTable
            label="The batch"
            rows={rows}
            limit={10}
            columns={[
              { title: "Item", cell: (row) => <span class="clipped">{row.item}</span> },
              rows.some((row) => row.annotator) && {
                title: "Annotator",
                cell: (row) => <span class="clipped">{row.annotator}</span>,
              },
              rows.some((row) => row.text) && {
                title: "Text",
                kind: "prose",
                cell: (row) => <span class="lines">{row.text}</span>,
              },
              { title: "Priority", figure: (row) => fixed(row.gain, 3) },
            ]}
          />
        </Card>
      )}
      <div class="columns">
        {workload.length > 0 && (
          <Card title="Workload">
            <DataTable
              label="Workload"
              rows={workload}
              limit={10}
              columns={[
                {
                  title: "Annotator",
                  cell: (row) => (
                    <>
                      {row.annotator} {row.newcomer && <Tag>newcomer</Tag>}
                    </>
                  ),
                },
                { title: "Judgments", figure: (row) => count(row.judgments) },
              ]}
            />
          </Card>
        )}
        {expert.length > 0 && (
          <Card title="For an expert to decide">
            <DataTable
              label="For an expert to decide"
              rows={expert}
              limit={10}
              columns={[
                { title: "Item", cell: (row) => <span class="clipped">{row.item}</span> },
                { title: "Text", cell: (row) => <span class="lines">{row.text}</span> },
                { title: "Judgments", figure: (row) => count(row.judgments) },
              ]}
            />
          </Card>
        )}
      </div>
    </>
  );
}
