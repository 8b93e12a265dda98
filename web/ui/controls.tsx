import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

interface ButtonProps {
  onClick(): void;
  look?: "button" | "button primary" | "button not-on-phones" | "link";
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
  children: ComponentChildren;
}

export function Button({ look = "button", ...props }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={look}
      aria-label={props.label}
      aria-pressed={props.pressed}
      disabled={props.disabled}
      onClick={() => props.onClick()}
    >
      {props.children}
    </button>
  );
}

export function CopyButton({ text, children }: { text: string; children: string }): JSX.Element {
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => setOutcome(undefined), [text]);
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("Not allowed to copy"),
    );
  return (
    <Button onClick={copy}>
      <span aria-live="polite">{outcome ?? children}</span>
    </Button>
  );
}

interface FieldProps<Value> {
  label: string;
  /** Keep the label for screen readers only, where a table's header already shows it. */
  bare?: boolean;
  hint?: string;
  value: Value;
  onChange(value: Value): void;
}

interface Named {
  id: string;
  "aria-describedby"?: string;
}

function Field(
  props: Omit<FieldProps<never>, "value"> & { children(named: Named): JSX.Element },
): JSX.Element {
  const id = useId();
  const hintId = props.hint && `${id}-hint`;
  return (
    <div class="field">
      <label for={id} class={props.bare ? "unseen" : undefined}>
        {props.label}
      </label>
      {props.children({ id, "aria-describedby": hintId })}
      {props.hint && <small id={hintId}>{props.hint}</small>}
    </div>
  );
}

/** Numbers are typed here too, and sent as typed: Python reads and checks them. */
export function Input(
  props: FieldProps<string> & {
    kind?: "text" | "number" | "search";
    placeholder?: string;
    /** When the field is left, or Enter pressed, after a change. */
    onDone?(value: string): void;
  },
): JSX.Element {
  return (
    <Field {...props}>
      {(named) => (
        <input
          {...named}
          type={props.kind === "search" ? "search" : ("text" as "search")}
          inputMode={props.kind === "number" ? "decimal" : undefined}
          autocomplete="off"
          spellcheck={false}
          placeholder={props.placeholder}
          value={props.value}
          onInput={(event) => props.onChange(event.currentTarget.value)}
          onChange={(event) => props.onDone?.(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export type Options<Value extends string> = readonly (readonly [Value, string])[];

export const asOptions = (values: readonly string[]): Options<string> =>
  values.map((value) => [value, value]);

export function Select<Value extends string>(
  props: FieldProps<Value> & { options: Options<Value> },
): JSX.Element {
  // Chosen by pointer, it gives the keys back to the page. At the keyboard it keeps them.
  const byPointer = useRef(false);
  return (
    <Field {...props}>
      {(named) => (
        <select
          {...named}
          value={props.value}
          onPointerDown={() => (byPointer.current = true)}
          onKeyDown={() => (byPointer.current = false)}
          onChange={({ currentTarget }) => {
            if (byPointer.current) currentTarget.blur();
            props.onChange(currentTarget.value as Value);
          }}
        >
          {props.options.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Check({ label, value, onChange }: FieldProps<boolean>): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
      {label}
    </label>
  );
}

/** A tick box for each of `of`. The value lists those ticked. */
export function Checks(props: FieldProps<readonly string[]> & { of: string[] }): JSX.Element {
  const ticked = new Set(props.value);
  const toggle = (name: string): void =>
    props.onChange(ticked.delete(name) ? [...ticked] : [...ticked, name]);
  return (
    <fieldset>
      <legend>{props.label}</legend>
      <div class="row scroll short">
        {props.of.map((name) => (
          <Check key={name} label={name} value={ticked.has(name)} onChange={() => toggle(name)} />
        ))}
      </div>
    </fieldset>
  );
}

interface FilePickerProps {
  onPick(files: File[]): void;
  look?: string;
  takes?: "file" | "files" | "folder";
  children: ComponentChildren;
}

export function FilePicker({ takes = "files", ...props }: FilePickerProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current) input.current.webkitdirectory = takes === "folder";
  }, [takes]);
  const pick = (element: HTMLInputElement): void => {
    const files = [...(element.files ?? [])];
    element.value = ""; // or choosing the same file again would do nothing
    if (files.length > 0) props.onPick(files);
  };
  return (
    <label class={props.look ?? "button"}>
      {props.children}
      <input
        ref={input}
        class="unseen"
        type="file"
        multiple={takes !== "file"}
        onChange={(event) => pick(event.currentTarget)}
      />
    </label>
  );
}
