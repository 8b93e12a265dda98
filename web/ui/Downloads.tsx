import type { JSX } from "preact";
import { download } from "../state/answer";
import { Button } from "./controls";

interface Props {
  files: [name: string, contents?: string][];
  job: string;
  args: object;
}

export function Downloads({ files, job, args }: Props): JSX.Element {
  return (
    <ul class="downloads">
      {files.map(([name, contents]) => (
        <li key={name}>
          <Button onClick={() => download(name, job, args)}>{name}</Button>
          <span class="small muted">{contents}</span>
        </li>
      ))}
    </ul>
  );
}
