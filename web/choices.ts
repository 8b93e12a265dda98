// An answer of several choices, written as Python writes it.

const JOINT = " + ";
const NOTHING = "(none)";

export const choicesIn = (answer: string): string[] => answer.split(JOINT).filter(Boolean);

/** The choices and, where somebody gave it, the answer that none of them applies. */
export const tickable = (choices: readonly string[], labels: readonly string[]): string[] => [
  ...choices,
  ...labels.filter((label) => label === NOTHING),
];

/** The answer once this choice's box is clicked. */
export function withTurned(answer: string, choice: string): string {
  const ticked = choicesIn(answer);
  const others = ticked.filter((own) => own !== choice && own !== NOTHING);
  if (ticked.includes(choice)) return others.join(JOINT);
  return choice === NOTHING ? NOTHING : [...others, choice].join(JOINT);
}
