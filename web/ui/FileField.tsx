import type { JSX } from "preact";
import type { HeldFile } from "../python/client";
import { picked } from "../state/intake";
import { complain } from "../state/study";
import { Button, FilePicker } from "./controls";

interface Props {
  value: HeldFile | null;
  onChange(file: HeldFile | null): void;
  children: string;
}

/** One optional file that is not labels. */
export function FileField({ value, onChange, children }: Props): JSX.Element {
  const pick = (files: File[]): Promise<void> =>
    picked(files).then(([file]) => onChange(file ?? null), complain);
  return (
    <div class="row">
      <FilePicker takes="file" onPick={pick}>
        {children}
      </FilePicker>
      {value && (
        <Button look="link" onClick={() => onChange(null)}>
          Remove {value.name}
        </Button>
      )}
    </div>
  );
}
