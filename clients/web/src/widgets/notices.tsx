import { notice, question } from "../state/notices";
import { connected } from "../state/server";
import { text } from "../text";
import { Button } from "./button";
import { Dialog } from "./dialog";

export function Notices() {
  const t = text.value;
  const asked = question.value;
  return (
    <>
      <div role="alert">
        {!connected.value && <p class="toast waiting">{t.reconnecting}</p>}
        {notice.value && <p class="toast">{notice.value}</p>}
      </div>
      {asked && (
        <Dialog title={asked.yes} onClose={() => asked.answer(false)}>
          <p>{asked.sentence}</p>
          <div class="actions">
            <Button action={() => asked.answer(false)}>{t.cancel}</Button>
            <Button look="primary" action={() => asked.answer(true)}>
              {asked.yes}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
