// What the user can say of the annotators: who is a machine, their groups, and whether they can be wrong.
import type { JSX } from "preact";
import type { ReadOptions } from "../python/answers";
import { saidOf, saying } from "../state/source";
import { revise, type Study, wanted } from "../state/study";
import { Note } from "../ui/blocks";
import { asOptions, Button, Check, Checks, Select } from "../ui/controls";

const say = (more: ReadOptions): void =>
  revise(({ reading }) => ({ reading: { ...reading, ...more } }));

export function AnnotatorOptions(study: Study): JSX.Element {
  const { receipt, annotators, attributes } = study.reading;
  const said = (wanted.value ?? study.source).reading;
  const found = Object.keys(receipt.machines);
  const everyone = [...new Set([...found, ...annotators])];
  const machines = everyone.filter(
    (name) =>
      said.machines?.includes(name) || (found.includes(name) && !said.people?.includes(name)),
  );
  const choose = (chosen: readonly string[]): void =>
    say({
      machines: [...chosen],
      people: [...new Set([...(said.people ?? []), ...machines])].filter(
        (name) => !chosen.includes(name),
      ),
    });
  return (
    <>
      {everyone.length > 0 && (
        <Checks label="These are machines" of={everyone} value={machines} onChange={choose} />
      )}
      {machines.length > 0 && machines.length < everyone.length && (
        <Check
          label="Count the machines beside the people"
          value={said.pool_machines === "yes"}
          onChange={(on) => say({ pool_machines: on ? "yes" : null })}
        />
      )}
      {annotators.length > 2 && (
        <Check
          label="The annotators worked independently: look for no copies"
          value={said.independent === "yes"}
          onChange={(on) => say({ independent: on ? "yes" : "no" })}
        />
      )}
      {attributes.length > 0 && (
        <div class="fields roomy">
          <GroupChoice {...study} />
        </div>
      )}
      <TruthSwitch {...study} />
    </>
  );
}

/** Experts who agree against everyone else look like copies, and only the user knows. */
export function Copies({ note }: { note: string }): JSX.Element {
  return (
    <Note>
      <div class="row apart">
        <p>{note}</p>
        <Button onClick={() => say({ independent: "yes" })}>They worked independently</Button>
      </div>
    </Note>
  );
}

export function GroupChoice({ source, reading }: Study): JSX.Element {
  return (
    <Select
      label="Group annotators by"
      options={[["", "Automatic"], ["none", "Nothing"], ...asOptions(reading.attributes)]}
      value={(wanted.value ?? source).reading.annotator_group_column ?? ""}
      onChange={(name) => say({ annotator_group_column: name || null })}
    />
  );
}

export function TruthSwitch({ source, reading: { question } }: Study): JSX.Element {
  const current = wanted.value ?? source;
  return (
    <Check
      label="This question has no single truth: give shares of votes, and judge nobody"
      value={(saidOf(current, question).truth ?? current.reading.truth) === "none"}
      onChange={(on) => revise((now) => saying(now, question, { truth: on ? "none" : "one" }))}
    />
  );
}
