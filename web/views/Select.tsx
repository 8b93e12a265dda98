import type { JSX } from "preact";
import { fixed } from "../format";
import type { Selection } from "../python/answers";
import type { HeldFile } from "../python/client";
import { download, fileFrom, useAnswer } from "../state/answer";
import { form } from "../state/form";
import { hold } from "../state/source";
import { complain, type Study } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, More, Sentences } from "../ui/blocks";
import { Button, Input, type Options, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { FileField } from "../ui/FileField";

const inputs = form({
  checkpoints: null as HeldFile | null,
  pick: "ambiguous",
  extra: "0",
  min_score: "",
  share: "0.25",
  label: "",
  at: "",
});

const PICKS: Options<string> = [
  ["ambiguous", "Ambiguous candidates"],
  ["demonstrations", "Demonstrations"],
  ["best", "The best response"],
];

const PURPOSES: Record<string, string> = {
  ambiguous: "The most variable of each group, to annotate next.",
  demonstrations: "Clear to your annotators, but hard for the classifier.",
  best: "Of each group, the likeliest to have a label.",
};

const EXAMPLE = "synthetic-checkpoints.csv";

export function takeCheckpoints(files: Promise<HeldFile[]>): void {
  files.then(([checkpoints]) => inputs.set({ checkpoints }), complain);
}

function tryExample(): void {
  fileFrom("example.checkpoints").then(
    (content) => inputs.set({ checkpoints: hold(EXAMPLE, content) }),
    complain,
  );
}

function selectArguments(study?: Study): object | undefined {
  const { checkpoints, pick, extra, min_score, share, label, at } = inputs.values.value;
  if (!checkpoints) return undefined;
  if (pick === "demonstrations") return { checkpoints, pick, share, source: study?.source };
  return pick === "best"
    ? { checkpoints, pick, label, at }
    : { checkpoints, pick, extra, min_score, source: study?.source };
}

export function SelectView({ study }: { study?: Study }): JSX.Element {
  const { bind, values } = inputs;
  const { pick } = values.value;
  const args = selectArguments(study);
  const answer = useAnswer<Selection>("planning.select", args);
  return (
    <>
      <Lead title="Which examples should the next round use?">
        <p class="muted">
          Bring your classifier’s probabilities for each item at several checkpoints of its
          training. The items on which it keeps changing its mind are the ambiguous ones. With no
          classifier of your own, use <a href="#rounds">Rounds</a>.
        </p>
      </Lead>
      <div class="card stack">
        <div class="row">
          <FileField {...bind("checkpoints")}>Choose a checkpoints file</FileField>
          <Button onClick={tryExample}>Try a synthetic one</Button>
        </div>
        <More title="What the file looks like">
          <p>
            A row for each item and checkpoint, with the columns <code>item</code>,{" "}
            <code>checkpoint</code> and one <code>p:LABEL</code> for each label. <code>group</code>,{" "}
            <code>text</code> and <code>score</code> are optional.{" "}
            <Button look="link" onClick={() => download(EXAMPLE, "example.checkpoints")}>
              Download the synthetic one
            </Button>
          </p>
        </More>
        <div class="fields roomy">
          <Select label="Pick" options={PICKS} hint={PURPOSES[pick]} {...bind("pick")} />
          {pick === "ambiguous" && (
            <>
              <Input
                kind="number"
                label="Extras"
                hint="Beyond one for each group."
                {...bind("extra")}
              />
              <Input
                kind="number"
                label="Lowest score"
                hint="Drops candidates first. Optional."
                {...bind("min_score")}
              />
            </>
          )}
          {pick === "demonstrations" && (
            <Input
              kind="number"
              label="Share"
              hint="Of each label’s unanimous items."
              {...bind("share")}
            />
          )}
          {pick === "best" && (
            <>
              <Input label="Label" hint="The one that a good response has." {...bind("label")} />
              <Input label="Checkpoint" hint="The last, unless you name one." {...bind("at")} />
            </>
          )}
        </div>
      </div>
      {args && (
        <Asked answer={answer}>{(selection) => <Selected {...selection} args={args} />}</Asked>
      )}
    </>
  );
}

function Selected({ summary, notes, table, args }: Selection & { args: object }): JSX.Element {
  const downloads = ["csv", "jsonl", "xlsx"].map((format) => (
    <Button
      key={format}
      onClick={() => download(`selection.${format}`, "planning.selection_file", args)}
    >
      selection.{format}
    </Button>
  ));
  return (
    <>
      <div class="note" role="status">
        <p class="recommendation">{summary}</p>
      </div>
      <Sentences of={notes} />
      <Card title="The selection" actions={downloads}>
        <SelectionTable rows={table} />
      </Card>
    </>
  );
}

/** With the figure that the pick ranked by. */
export function SelectionTable({
  rows,
  limit,
}: {
  rows: Selection["table"];
  limit?: number;
}): JSX.Element {
  const has = (name: keyof Selection["table"][number]): boolean =>
    rows.some((row) => (row[name] ?? "") !== "");
  return (
    <DataTable
      label="The selection"
      rows={rows}
      limit={limit}
      columns={[
        { title: "Item", cell: (row) => <span class="clipped">{row.item}</span> },
        has("group") && { title: "Group", cell: (row) => <span class="clipped">{row.group}</span> },
        has("text") && {
          title: "Text",
          kind: "prose",
          cell: (row) => <span class="lines">{row.text}</span>,
        },
        has("label") && { title: "Label", cell: (row) => row.label },
        has("score") && { title: "Score", figure: (row) => fixed(row.score, 3) },
        has("variability") && { title: "Variability", figure: (row) => fixed(row.variability, 3) },
        has("p") && { title: "Probability", figure: (row) => fixed(row.p, 3) },
        new Set(rows.map((row) => row.why)).size > 1 && { title: "Why", cell: (row) => row.why },
      ]}
    />
  );
}
