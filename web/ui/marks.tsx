// Small pictures that sit inside text and tables.
import type { JSX } from "preact";
import { labelColour } from "../colours";
import { count } from "../format";
import type { Annotator, WarmUp } from "../python/answers";
import { study } from "../state/study";
import type { Tone } from "./blocks";

export const colourOf = (label: string): string =>
  labelColour(label, study.value?.reading.label_counts ?? []);

export function LabelName({ label }: { label: string }): JSX.Element {
  return (
    <span class="label-name" title={label}>
      <i style={{ background: colourOf(label) }} />
      {label}
    </span>
  );
}

interface BarProps {
  /** All from 0 to 1. */
  value: number;
  low?: number;
  high?: number;
  colour?: string;
}

export function Bar({ value, low, high, colour }: BarProps): JSX.Element {
  const percent = (share: number): string => `${100 * Math.max(0, share)}%`;
  return (
    <span class="bar" aria-hidden="true">
      <i style={{ width: percent(value), background: colour }} />
      {low !== undefined && high !== undefined && (
        <b style={{ left: percent(low), width: percent(high - low) }} />
      )}
    </span>
  );
}

export const VERDICT_TONES: Record<Annotator["verdict"], Tone> = {
  reliable: "good",
  mixed: "plain",
  chance: "warn",
  inverted: "bad",
  too_little_data: "plain",
};

export const ALPHA_TONES: Record<string, Tone> = {
  reliable: "good",
  tentative: "warn",
  unreliable: "bad",
};

export function WarmUpMeter({ warmUp }: { warmUp: WarmUp }): JSX.Element {
  return (
    <section class="note stack">
      <h2>Warming up</h2>
      <p>{warmUp.explanation}</p>
      <progress aria-label="Warm-up" value={warmUp.progress} />
      <ul class="needs">
        {warmUp.needs.map(({ words, have, need }) => (
          <li key={words} class={have >= need ? "muted" : undefined}>
            <span aria-hidden="true">{have >= need ? "✓" : "○"}</span> {words}:{" "}
            {have >= need ? "enough" : need === 1 ? "not yet" : `${count(have)} of ${count(need)}`}
          </li>
        ))}
      </ul>
    </section>
  );
}
