import { useEffect } from "preact/hooks";

/** Have the browser ask before the page is left, while something is held only by a view. */
export function useLeaveWarning(isAtRisk: boolean): void {
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (isAtRisk) addEventListener("beforeunload", warn);
    return (): void => removeEventListener("beforeunload", warn);
  }, [isAtRisk]);
}
