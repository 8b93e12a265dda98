import { Fragment, type JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { route } from "../state/route";
import { catchUp, failure, study } from "../state/study";
import { HELP } from "../views/Welcome";
import { Activity } from "./Activity";
import { DropTargets } from "./DropTargets";
import { Masthead } from "./Masthead";
import { Messages } from "./Messages";
import { viewFor } from "./views";

export function App(): JSX.Element {
  const view = viewFor(route.value.view, study.value);
  const isAsking = !view.title && failure.value?.problem.readings !== undefined;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view.name);

  useEffect(() => {
    document.title = view.title ? `${view.title} · howsure` : "howsure";
    if (shown.current === view.name) return;
    shown.current = view.name;
    catchUp();
    // As after following a link to another page.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view.name]);

  return (
    <>
      <Masthead tab={view.tab ?? view.name} />
      <main ref={main} class="column stack" tabIndex={-1}>
        {!("any" in AbortSignal) && (
          <p class="note bad" role="alert">
            This browser is too old for howsure. It needs Chrome or Edge 119, Firefox 124 or Safari
            17.4, or a later one.
          </p>
        )}
        <Messages />
        {/* What was typed for one study must not show in the next. */}
        <Fragment key={study.value?.lineage}>{!isAsking && view.content}</Fragment>
        <Activity />
      </main>
      <footer class="column small muted">
        howsure works in this browser and sends nothing anywhere. Intervals are 95%.{" "}
        <a href={HELP} target="_blank" rel="noreferrer">
          Help
        </a>
        {" · "}
        <a href={new URL("licences.txt", import.meta.url).href} target="_blank" rel="noreferrer">
          Licences
        </a>
      </footer>
      <DropTargets />
    </>
  );
}
