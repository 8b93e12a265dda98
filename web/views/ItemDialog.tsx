import type { JSX } from "preact";
import type { ItemDetail } from "../python/answers";
import { useAnswer } from "../state/answer";
import { catchUp, type Study } from "../state/study";
import { Asked } from "../ui/Asked";
import { Dialog } from "../ui/Dialog";
import { Decider, Evidence, Fields } from "./Item";

interface Props {
  item: string;
  study: Study;
  onClose(): void;
}

export function ItemDialog({ item, study, onClose }: Props): JSX.Element {
  const answer = useAnswer<ItemDetail>("study.item", { source: study.source, item });

  function close(): void {
    onClose();
    catchUp();
  }

  return (
    <Dialog title={`Item ${item}`} onClose={close}>
      <Asked answer={answer}>
        {(detail) => (
          <>
            <Fields {...detail} />
            <p>{detail.reading}</p>
            {detail.votes.length > 0 && <Evidence {...detail} />}
            {study.reading.kind !== "measurement" && (
              <>
                <h3>Your decision</h3>
                <Decider study={study} item={item} />
              </>
            )}
          </>
        )}
      </Asked>
    </Dialog>
  );
}
