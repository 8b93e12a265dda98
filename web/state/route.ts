// Which view is open. It lives after the # of the address, which no server sees.
import { signal } from "@preact/signals";

export interface Route {
  view: string;
  /** A plan's inputs. Never anything from the user's files. */
  inputs: Record<string, string>;
}

function current(): Route {
  const [view = "", query] = location.hash.slice(1).split("?");
  return { view, inputs: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = signal(current());

addEventListener("hashchange", () => {
  route.value = current();
});

export function go(view: string): void {
  location.hash = view;
  route.value = current();
}

export function keepInAddress(inputs: Record<string, string>): void {
  history.replaceState(null, "", `#${route.peek().view}?${new URLSearchParams(inputs)}`);
}
