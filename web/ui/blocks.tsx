// The small pieces that every view is made of.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

export type Tone = "plain" | "good" | "warn" | "bad";

interface Parent {
  children?: ComponentChildren;
}

/** The answer in words, with which every view opens. Its first sentence is the heading. */
export function Lead({ title, children }: Parent & { title: string }): JSX.Element {
  const [first, ...rest] = title.split(/(?<=\.) (?=[A-Z\d])/);
  return (
    <div class="stack">
      <h1>{first}</h1>
      {rest.length > 0 && <p class="standfirst">{rest.join(" ")}</p>}
      {children}
    </div>
  );
}

export function Card(props: Parent & { title: string; actions?: ComponentChildren }): JSX.Element {
  return (
    <section class="card stack">
      <div class="row apart">
        <h2>{props.title}</h2>
        {props.actions && <div class="row">{props.actions}</div>}
      </div>
      {props.children}
    </section>
  );
}

export function Note({ tone = "plain", children }: Parent & { tone?: Tone }): JSX.Element {
  return <div class={`note stack ${tone}`}>{children}</div>;
}

export function Tag({ tone = "plain", children }: Parent & { tone?: Tone }): JSX.Element {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function Sentences({ of }: { of: readonly string[] }): JSX.Element | null {
  if (of.length === 0) return null;
  return (
    <ul class="bullets muted">
      {of.map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ul>
  );
}

/** Content that is drawn, and asked of Python, only once it is opened. */
export function More(props: Parent & { title: string; open?: boolean }): JSX.Element {
  const [open, setOpen] = useState(props.open ?? false);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {open && <div class="stack">{props.children}</div>}
    </details>
  );
}

export function Stat(props: Parent & { name: string; value: string }): JSX.Element {
  return (
    <div class="stat">
      <dt>{props.name}</dt>
      <dd>
        <strong>{props.value}</strong> <span>{props.children}</span>
      </dd>
    </div>
  );
}
