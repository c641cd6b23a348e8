import { useState } from "preact/hooks";
import { Absence, Emote, type Table, TablePhase } from "tienlen-client";
import { RulesInForce } from "../home/rule-options";
import { LanguageButton } from "../pages/frame";
import { HowToPlay } from "../pages/how-to-play";
import { confirmed } from "../state/notices";
import { go, href } from "../state/routes";
import { server } from "../state/server";
import { text } from "../text";
import { rulesName } from "../text/phrases";
import { BlockButton } from "../widgets/block-button";
import { Button } from "../widgets/button";
import { Dialog } from "../widgets/dialog";
import { Icon } from "../widgets/icon";

const EMOTES = [
  Emote.HELLO,
  Emote.WELL_PLAYED,
  Emote.WOW,
  Emote.OOPS,
  Emote.THANKS,
  Emote.GOOD_GAME,
];

export function TableBar({ table }: { table: Table }) {
  const t = text.value;
  const [open, setOpen] = useState<"emotes" | "menu" | "rules">();
  const close = () => setOpen(undefined);
  const seated = table.mySeat !== undefined && table.phase !== TablePhase.CLOSED;
  const facts = [rulesName(table.rules), table.rated && t.rated, table.code];
  const handNumber = table.lastHand?.handNumber ?? table.handNumber;

  function say(emote: Emote) {
    close();
    return server.table.sendEmote({ tableId: table.id, emote });
  }

  return (
    <header class="table-bar">
      <a class="button quiet round" href={href({ page: "home" })} aria-label={t.toLobby}>
        <Icon name="back" />
      </a>
      <h1>
        {t.handNumber(handNumber)} <small>{facts.filter(Boolean).join(" · ")}</small>
      </h1>
      {seated && (
        <Button look="quiet" icon="speech" label={t.say} action={() => setOpen("emotes")} />
      )}
      <Button look="quiet" icon="menu" label={t.menu} action={() => setOpen("menu")} />
      {open === "emotes" && (
        <Dialog title={t.say} onClose={close}>
          <div class="emotes">
            {EMOTES.map((emote) => (
              <Button key={emote} action={() => say(emote)}>
                {t.emotes[emote]}
              </Button>
            ))}
          </div>
        </Dialog>
      )}
      {open === "menu" && (
        <Dialog title={t.menu} onClose={close}>
          <RulesInForce rules={table.rules} />
          <People table={table} onBlock={close} />
          <div class="actions">
            <Button action={() => setOpen("rules")}>{t.howToPlay}</Button>
            <LanguageButton />
            {seated && <Exits table={table} onChosen={close} />}
          </div>
        </Dialog>
      )}
      {open === "rules" && (
        <Dialog title={t.howToPlay} onClose={close}>
          <HowToPlay />
        </Dialog>
      )}
    </header>
  );
}

function People({ table, onBlock }: { table: Table; onBlock(): void }) {
  const others = table.seats.flatMap(({ occupant }, seat) =>
    occupant.case === "player" && seat !== table.mySeat ? [occupant.value] : [],
  );
  if (!others.length) return null;
  return (
    <ul class="rows">
      {others.map((player) => (
        <li key={player.id}>
          <b class="name grow">{player.name}</b>
          <BlockButton player={player} onBlock={onBlock} />
        </li>
      ))}
    </ul>
  );
}

function Exits({ table, onChosen }: { table: Table; onChosen(): void }) {
  const t = text.value;
  const seat = table.mySeat ?? 0;
  const contending =
    table.phase === TablePhase.PLAYING &&
    !table.view?.state?.seats[seat]?.place &&
    table.seats[seat]?.absence !== Absence.RESIGNED;

  async function resign() {
    onChosen();
    if (await confirmed(t.askResign, t.resign)) await server.table.resign({ tableId: table.id });
  }
  function leave() {
    onChosen();
    return leaveTable(table.id, contending ? t.askLeaveMidHand : t.askLeave);
  }

  return (
    <>
      {contending && <Button action={resign}>{t.resign}</Button>}
      <Button action={leave}>{t.leaveTable}</Button>
    </>
  );
}

export async function leaveTable(tableId: string, warning: string): Promise<void> {
  if (!(await confirmed(warning, text.value.leaveTable))) return;
  await server.table.leaveTable({ tableId });
  go({ page: "home" }, { replace: true });
}
