import { type Challenge, ChallengeStatus, TicketStatus } from "tienlen-client";
import { lobby } from "../state/lobby";
import { server } from "../state/server";
import { text } from "../text";
import { rulesName } from "../text/phrases";
import { Button } from "../widgets/button";

const pending = (challenges: Challenge[] = []) =>
  challenges.filter(({ status }) => status === ChallengeStatus.PENDING);

/** Open challenges and the quick-match search, which follow the player from page to page. */
export function Pairings() {
  const t = text.value;
  const { incomingChallenges, outgoingChallenges, ticket } = lobby.value ?? {};
  return (
    <aside aria-label={t.challenges} aria-live="polite">
      {pending(incomingChallenges).map(({ id: challengeId, challenger, rules }) => (
        <div class="toast" key={challengeId}>
          <p>{t.challengedBy(challenger?.name ?? "", rulesName(rules))}</p>
          <Button look="small" action={() => server.lobby.declineChallenge({ challengeId })}>
            {t.decline}
          </Button>
          <Button look="small primary" action={() => server.lobby.acceptChallenge({ challengeId })}>
            {t.accept}
          </Button>
        </div>
      ))}
      {pending(outgoingChallenges).map(({ id: challengeId, opponent }) => (
        <Waiting
          key={challengeId}
          words={t.waitingFor(opponent?.name ?? "")}
          cancel={() => server.lobby.cancelChallenge({ challengeId })}
        />
      ))}
      {ticket?.status === TicketStatus.WAITING && (
        <Waiting
          words={t.searching(t.playerCount(ticket.seats), rulesName(ticket.rules))}
          cancel={() => server.lobby.leaveQuickMatch({})}
        />
      )}
    </aside>
  );
}

function Waiting({ words, cancel }: { words: string; cancel(): unknown }) {
  return (
    <div class="toast waiting">
      <p>{words}</p>
      <Button look="small" action={cancel}>
        {text.value.cancel}
      </Button>
    </div>
  );
}
