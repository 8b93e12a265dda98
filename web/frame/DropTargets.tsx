import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { HeldFile } from "../python/client";
import { dropped, pasted, picked } from "../state/intake";
import { route } from "../state/route";
import { join, open, study } from "../state/study";
import { firstItems } from "../views/NextBatch";
import { takeCheckpoints } from "../views/Select";

type Target = "new" | "join";

function targetOf({ target }: Event): Target {
  return target instanceof Element && target.closest("#join-target") ? "join" : "new";
}

/** What a drop is for, outside the target that adds it to the study. */
function taker(): [words: string, take: (files: Promise<HeldFile[]>) => void] {
  if (route.value.view === "select") return ["Use as the checkpoints", takeCheckpoints];
  if (study.value) return ["Start a new study", open];
  return ["Drop to read", (files): unknown => open(files, firstItems())];
}

function onPaste({ target, clipboardData }: ClipboardEvent): void {
  if (!clipboardData || target instanceof HTMLInputElement) return;
  // A spreadsheet copies its cells both as text and as a picture.
  const text = clipboardData.getData("text/plain");
  if (text.trim().includes("\n")) open(pasted(text));
  else if (clipboardData.files.length > 0) open(picked([...clipboardData.files]));
}

/** Files can be dropped, and cells pasted, anywhere on the page. */
export function DropTargets(): JSX.Element | null {
  const [over, setOver] = useState<Target>();

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const withFiles = (handle: (event: DragEvent, files: DataTransfer) => void) => {
      return (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event, event.dataTransfer);
      };
    };
    const hover = withFiles((event) => setOver(targetOf(event)));
    const leave = withFiles((event) => event.relatedTarget || setOver(undefined));
    const drop = withFiles((event, files) => {
      setOver(undefined);
      (targetOf(event) === "join" ? join : taker()[1])(dropped(files));
    });
    addEventListener("dragover", hover, { signal });
    addEventListener("dragleave", leave, { signal });
    addEventListener("drop", drop, { signal });
    addEventListener("paste", onPaste, { signal });
    return (): void => listening.abort();
  }, []);

  if (!over) return null;
  return (
    <div class="drop-targets">
      <div class={over === "new" ? "over" : undefined}>{taker()[0]}</div>
      {study.value && (
        <div id="join-target" class={over === "join" ? "over" : undefined}>
          Add to this study
        </div>
      )}
    </div>
  );
}
