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

/** A form that starts afresh with each new study, since it names that study's items or people. */
export function formPerStudy<Values extends object>(
  initial: Values,
): (lineage?: symbol) => Form<Values> {
  let owner: symbol | undefined;
  let current = form(initial);
  return (lineage): Form<Values> => {
    if (lineage !== owner) [owner, current] = [lineage, form(initial)];
    return current;
  };
}
