import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { labelProbability, percent } from "../format";
import type { Annotator } from "../python/answers";
import { picked } from "../state/intake";
import { type Example, open, openExample, prepared } from "../state/study";
import { canWatch, startWatching } from "../state/watch";
import { Button, FilePicker } from "../ui/controls";
import { Bar } from "../ui/marks";

const MORE_EXAMPLES: [Example, string, string][] = [
  ["ratings", "Ratings from 1 to 5", "Who is harsh, and which system scores best?"],
  ["preferences", "A or B preferences", "A ranking, with the ranks that each could hold."],
  ["judges", "People and LLM judges", "Can a model replace the annotators?"],
  ["groups", "Two groups of annotators", "Do they see the items differently?"],
  ["weeks", "Four weeks of work", "Who slipped, and when?"],
  ["coders", "Two coders, three variables", "Which variables can be trusted?"],
];

export const HELP = new URL("help/guide.html", import.meta.url).href;

interface Glimpse {
  item: { text: string; label: string; votes: string; p: number; p_low: number; p_high: number };
  annotators: Annotator[];
}

/** Real results of the synthetic example, drawn without the charts' library. */
function Preview(): JSX.Element {
  const [glimpse, setGlimpse] = useState<Glimpse>();
  useEffect(() => void prepared<Glimpse>("preview").then(setGlimpse, () => undefined), []);
  if (!glimpse) return <div class="preview" />;
  const { item } = glimpse;
  const people = glimpse.annotators.toSorted((a, b) => (b.accuracy ?? 0) - (a.accuracy ?? 0));
  return (
    <section class="preview" aria-label="What you get">
      <div class="card stack">
        <h2>How likely each label is to be right</h2>
        <blockquote>{item.text}</blockquote>
        <p>
          <strong>{item.label}</strong> {labelProbability(item.p, item.p_low, item.p_high, 1)}
        </p>
        <Bar value={item.p} low={item.p_low} high={item.p_high} colour="var(--accent)" />
        <p class="small muted">Votes: {item.votes}</p>
      </div>
      <div class="card stack">
        <h2>How often each annotator is right</h2>
        {[...people.slice(0, 3), ...people.slice(-2)].map((row) => (
          <p key={row.annotator} class="small person">
            {row.annotator}
            <Bar
              value={row.accuracy ?? 0}
              low={row.accuracy_low ?? 0}
              high={row.accuracy_high ?? 1}
              colour={row.verdict === "reliable" ? "var(--accent)" : "var(--warn)"}
            />
            {percent(row.accuracy)}
          </p>
        ))}
      </div>
    </section>
  );
}

export function Welcome(): JSX.Element {
  const pick = (files: File[]): Promise<void> => open(picked(files));
  return (
    <div class="welcome">
      <h1>How sure are your labels?</h1>
      <p class="pitch muted">
        Drop your annotators’ files to get every label as a probability, every annotator’s ability
        and your agreement, all with error bars.
      </p>
      <FilePicker look="drop-zone" onPick={pick}>
        <svg viewBox="0 0 24 24" width="36" height="36" aria-hidden="true">
          <path
            d="M12 15V4m-4.5 4.5L12 4l4.5 4.5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3"
            fill="none"
            stroke="currentColor"
            stroke-width="1.6"
            stroke-linecap="round"
            stroke-linejoin="round"
          />
        </svg>
        <strong>Drop label files or a saved study here, or click to choose</strong>
        <span class="small muted">
          CSV, Excel, JSON, Parquet, a zip or a folder, or cells pasted from a spreadsheet. Exports
          from Label Studio, Prodigy, Potato, doccano, Argilla, MTurk, Toloka, Qualtrics and others
          work as they are.
        </span>
      </FilePicker>
      <div class="row">
        <Button look="button primary" onClick={() => openExample("labels")}>
          Try an example
        </Button>
        <a class="button" href="#plan">
          Plan a budget
        </a>
        <a class="button" href="#rounds">
          Build a data set
        </a>
        <FilePicker takes="folder" onPick={pick}>
          Choose a folder
        </FilePicker>
        {canWatch && <Button onClick={startWatching}>Watch a folder</Button>}
      </div>
      <Preview />
      <section class="examples" aria-labelledby="examples">
        <h2 id="examples" class="small muted">
          More examples, all synthetic
        </h2>
        {MORE_EXAMPLES.map(([example, title, what]) => (
          <button key={example} type="button" class="card" onClick={() => openExample(example)}>
            <strong>{title}</strong> <span class="small muted">{what}</span>
          </button>
        ))}
      </section>
      <p class="muted">
        <strong>Your files stay on this computer.</strong> Everything is worked out in this browser,
        and nothing is uploaded, or stored unless you ask.{" "}
        <a href={HELP} target="_blank" rel="noreferrer">
          Read the guide
        </a>
        .
      </p>
    </div>
  );
}
