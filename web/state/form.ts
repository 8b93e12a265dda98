import { type Signal, signal } from "@preact/signals";

export interface Form<Values> {
  values: Signal<Values>;
  set(changes: Partial<Values>): void;
  /** The props that tie a control to one value. */
  bind<Name extends keyof Values>(
    name: Name,
  ): { value: Values[Name]; onChange(value: Values[Name]): void };
}

/** What a user has entered in a view. Made outside the view, it outlives a change of tab. */
export function form<Values extends object>(initial: Values): Form<Values> {
  const values = signal(initial);
  const set = (changes: Partial<Values>): void => {
    values.value = { ...values.value, ...changes };
  };
  return {
    values,
    set,
    bind: (name) => ({
      value: values.value[name],
      onChange: (value) => set({ [name]: value } as unknown as Partial<Values>),
    }),
  };
}

/** A form for each study, and for each `part` of it, since it names their items or people. */
export function formPerStudy<Values extends object>(
  initial: Values,
): (lineage?: symbol, part?: string) => Form<Values> {
  const studies = new Map<symbol | undefined, Map<string, Form<Values>>>();
  return (lineage, part = ""): Form<Values> => {
    const parts = studies.get(lineage) ?? new Map<string, Form<Values>>();
    const found = parts.get(part) ?? form(initial);
    studies.set(lineage, parts.set(part, found));
    return found;
  };
}
