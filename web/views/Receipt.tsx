import type { JSX } from "preact";
import { count } from "../format";
import type { FileRead, Receipt } from "../python/answers";
import { remove, revise, type Study, wanted } from "../state/study";
import { Card, More, Sentences } from "../ui/blocks";
import { Button, CopyButton } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { AnnotatorOptions } from "./AnnotatorOptions";
import { LabelEditor } from "./LabelEditor";
import { ReadingEditor } from "./ReadingEditor";

export function ReceiptCard(study: Study): JSX.Element {
  const { source, reading } = study;
  const { receipt } = reading;
  // What is half typed in an editor belongs to one state of the study.
  const state = JSON.stringify([source.files.map(({ id }) => id), source.reading]);
  return (
    <Card title="What was read">
      <p>
        {receipt.summary} {receipt.accounting}
      </p>
      <Sentences of={receipt.notes} />
      <ReadingEditor
        key={state}
        source={wanted.value ?? source}
        current={reading}
        onApply={(mended) => revise(() => mended)}
      />
      <More title="The files, and what was left out">
        <Files files={receipt.files} />
        <Entries receipt={receipt} />
        <DroppedFiles {...study} />
      </More>
      <More title="Order or merge labels, or leave annotators out">
        <LabelEditor key={state + reading.question} {...study} />
      </More>
      <More title="Machines, groups and questions of opinion">
        <AnnotatorOptions {...study} />
      </More>
      <More title="The command that gives these results">
        {reading.command_needs_saving && <p>Save the study first. Then, in its folder:</p>}
        <pre>{reading.command}</pre>
        <p>
          <CopyButton text={reading.command}>Copy the command</CopyButton>
        </p>
      </More>
    </Card>
  );
}

function Files({ files }: { files: FileRead[] }): JSX.Element {
  return (
    <DataTable
      label="Files read"
      rows={files}
      limit={6}
      columns={[
        { title: "File", cell: (file) => file.name },
        { title: "Taken for", cell: (file) => file.format },
        { title: "Rows", figure: (file) => count(file.rows) },
        { title: "Encoding", cell: (file) => file.encoding },
        files.some((file) => file.sample) && {
          title: "Is this readable?",
          cell: (file) => file.sample,
        },
      ]}
    />
  );
}

function Entries({ receipt }: { receipt: Receipt }): JSX.Element | null {
  const entries = [...receipt.skipped, ...receipt.merged];
  if (entries.length === 0) return null;
  return (
    <DataTable
      label="Skipped and merged"
      rows={entries}
      columns={[
        { title: "Skipped or merged", cell: (entry) => entry.reason },
        { title: "How many", figure: (entry) => count(entry.count) },
        { title: "For example", cell: (entry) => entry.examples.join("; ") },
      ]}
    />
  );
}

const MOST_LISTED = 12;

/** The latest files, any of which can be taken out again. */
function DroppedFiles({ source }: Study): JSX.Element | null {
  if (source.files.length < 2) return null;
  return (
    <p class="row small">
      {source.files.slice(-MOST_LISTED).map((file) => (
        <Button key={file.id} look="link" onClick={() => remove(file)}>
          Remove {file.name}
        </Button>
      ))}
    </p>
  );
}
