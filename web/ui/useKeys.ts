import { useLayoutEffect } from "preact/hooks";

/** Keys that are pressed anywhere on the page, unless they are typing or a browser's shortcut. */
export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    function listen(event: KeyboardEvent): void {
      const { target, ctrlKey, metaKey, altKey } = event;
      const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
      if (!(isTyping || ctrlKey || metaKey || altKey)) onKey(event);
    }
    addEventListener("keydown", listen);
    return (): void => removeEventListener("keydown", listen);
  });
}
