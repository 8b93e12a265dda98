// One item in full, and the user's decision on it.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { choicesIn, tickable, withTurned } from "../choices";
import { count, fixed, probability, signed } from "../format";
import type { Decision, ItemDetail, Probability } from "../python/answers";
import { omitting, own, workOn } from "../state/source";
import { type Study, setWork, wanted } from "../state/study";
import { asOptions, Button, Input, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { useLeaveWarning } from "../ui/leaving";
import { Bar, colourOf, LabelName } from "../ui/marks";
import { useKeys } from "../ui/useKeys";

/** As many as there are keys for. */
const MOST_BUTTONS = 9;

/** Each label's key. Where the labels are digits, each is its own. */
const keysOf = (labels: readonly string[]): string[] =>
  labels.every((label) => /^\d$/.test(label))
    ? [...labels]
    : labels.slice(0, MOST_BUTTONS).map((_, place) => String(place + 1));

export const decisionsOn = ({ source, reading }: Study): Record<string, Decision> =>
  workOn(wanted.value ?? source, reading.question).decisions;

export function decide({ reading }: Study, item: string, change: Partial<Decision>): void {
  setWork(reading.question, ({ decisions }) => {
    const next = { label: "", note: "", ...own(decisions, item), ...change };
    return {
      decisions:
        next.label || next.note ? { ...decisions, [item]: next } : omitting(decisions, item),
    };
  });
}

/** Long fields stand side by side, and short ones on a line beneath. */
export function Fields({ text, fields }: Pick<ItemDetail, "text" | "fields">): JSX.Element {
  const entries = Object.entries(fields);
  const isLong = ([, value]: [string, string]): boolean =>
    value.length > 40 || text.split("\n").includes(value);
  const long = entries.filter(isLong);
  const short = entries.filter((entry) => !isLong(entry));
  return (
    <>
      {long.length === 0 && text && <blockquote>{text}</blockquote>}
      {long.length > 0 && (
        <dl class="item-fields">
          {long.map(([name, value]) => (
            <div key={name}>
              <dt class={long.length > 1 ? "small muted" : "unseen"}>{name}</dt>
              <dd>
                <blockquote>{value}</blockquote>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {short.length > 0 && (
        <p class="small muted">{short.map(([name, value]) => `${name}: ${value}`).join(" · ")}</p>
      )}
    </>
  );
}

interface DeciderProps {
  study: Study;
  item: string;
  /** Given where a choice moves on, and has a key. */
  onPick?(label: string): void;
}

export function Decider({ study, item, onPick }: DeciderProps): JSX.Element {
  const { labels, choices } = study.reading;
  const { label: chosen, note } = own(decisionsOn(study), item) ?? { label: "", note: "" };
  const [typed, setTyped] = useState(note);
  useEffect(() => setTyped(note), [note]);
  useLeaveWarning(typed !== note);
  const pick = onPick ?? ((label: string): void => decide(study, item, { label }));
  const how = { chosen, pick, hasKeys: onPick !== undefined };
  return (
    <div class="stack">
      <div class="row">
        {choices.length > 0 ? (
          <ChoiceButtons of={tickable(choices, labels)} {...how} />
        ) : (
          <LabelButtons of={labels} {...how} />
        )}
        {chosen && (
          <Button look="link" onClick={() => decide(study, item, { label: "" })}>
            Leave it undecided
          </Button>
        )}
      </div>
      <Input
        label="Note"
        value={typed}
        onChange={setTyped}
        onDone={(text) => decide(study, item, { note: text })}
      />
    </div>
  );
}

interface ButtonsProps {
  of: readonly string[];
  chosen: string;
  hasKeys: boolean;
  pick(label: string): void;
}

function LabelButtons({ of, chosen, hasKeys, pick }: ButtonsProps): JSX.Element {
  const keys = hasKeys ? keysOf(of) : [];
  useKeys(({ key, repeat }) => {
    const label = of[keys.indexOf(key)];
    if (label !== undefined && !repeat) pick(label);
  });
  return (
    <>
      {of.slice(0, MOST_BUTTONS).map((label, place) => (
        <Button key={label} pressed={label === chosen} onClick={() => pick(label)}>
          {keys[place] && <kbd>{keys[place]}</kbd>} <LabelName label={label} />
        </Button>
      ))}
      {of.length > MOST_BUTTONS && (
        <Select
          bare
          label="Another label"
          options={[["", "Another…"], ...asOptions(of)]}
          value={chosen}
          onChange={pick}
        />
      )}
    </>
  );
}

/** Several can be pressed, so the answer is not made until the user says so. */
function ChoiceButtons({ of, chosen, hasKeys, pick }: ButtonsProps): JSX.Element {
  const keys = hasKeys ? keysOf(of) : [];
  const [answer, setAnswer] = useState(chosen);
  useEffect(() => setAnswer(chosen), [chosen]);
  useKeys(({ key, repeat, target }) => {
    const choice = of[keys.indexOf(key)];
    const isOnControl = target instanceof Element && target.matches("a, button, summary");
    if (choice !== undefined && !repeat) setAnswer(withTurned(answer, choice));
    if (key === "Enter" && hasKeys && answer && !isOnControl) pick(answer);
  });
  return (
    <>
      {of.map((choice, place) => (
        <Button
          key={choice}
          pressed={choicesIn(answer).includes(choice)}
          onClick={() => setAnswer(withTurned(answer, choice))}
        >
          {keys[place] && <kbd>{keys[place]}</kbd>} <LabelName label={choice} />
        </Button>
      ))}
      <Button look="button primary" disabled={!answer} onClick={() => pick(answer)}>
        Decide on these
      </Button>
    </>
  );
}

export function Evidence({ probabilities, votes, breakdown }: ItemDetail): JSX.Element {
  if (probabilities.length === 0) {
    return (
      <DataTable
        label="Who said what"
        rows={votes}
        columns={[
          { title: "Annotator", cell: (row) => row.annotator ?? "Not named" },
          { title: "Said", cell: (row) => row.label },
        ]}
      />
    );
  }
  const compared = probabilities.slice(0, votes[0]?.effects.length);
  const line = (name: string, of: (row: Probability) => string): Step => ({
    name,
    cells: compared.map(of),
  });
  const hasGold = compared.some(({ from_gold }) => Math.abs(from_gold) >= 0.005);
  const steps: Step[] = [
    line("Before any vote", ({ start }) => fixed(start)),
    ...votes.map(({ annotator, label, effects, counted }) => ({
      name: annotator ?? "Not named",
      said: label,
      cells: effects.map((effect) => (counted ? signed(effect) : "a copy")),
    })),
    ...(hasGold ? [line("From the gold labels", ({ from_gold }) => signed(from_gold))] : []),
    { ...line("Probability", ({ p }) => probability(p)), isTotal: true },
  ];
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
        rows={steps}
        addsUp
        marked={(step) => step.isTotal === true}
        columns={[
          { title: "From", cell: (step) => step.name },
          { title: "Said", cell: ({ said }) => said !== undefined && <LabelName label={said} /> },
          ...compared.map(({ label }, place) => ({
            title: `For ${label}`,
            figure: (step: Step) => step.cells[place],
          })),
        ]}
      />
      <p class="small muted">{breakdown}</p>
    </>
  );
}

interface Step {
  name: string;
  said?: string;
  cells: string[];
  isTotal?: boolean;
}
