import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { dropped, pasted, picked } from "../state/intake";
import { join, open, study } from "../state/study";

type Target = "new" | "join";

function targetOf({ target }: Event): Target {
  return target instanceof Element && target.closest("#join-target") ? "join" : "new";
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
      (targetOf(event) === "join" ? join : open)(dropped(files));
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
      <div class={over === "new" ? "over" : undefined}>
        {study.value ? "Start a new study" : "Drop to read"}
      </div>
      {study.value && (
        <div id="join-target" class={over === "join" ? "over" : undefined}>
          Add to this study
        </div>
      )}
    </div>
  );
}
