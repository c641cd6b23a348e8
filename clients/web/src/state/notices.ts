import { signal } from "@preact/signals";
import { TienLenError } from "tienlen-client";
import { text } from "../text";
import { forget, me } from "./identity";
import { go } from "./routes";

const NOTICE_MS = 6000;

export const notice = signal("");
let fading: ReturnType<typeof setTimeout> | undefined;

export function notify(sentence: string): void {
  notice.value = sentence;
  clearTimeout(fading);
  fading = setTimeout(() => {
    notice.value = "";
  }, NOTICE_MS);
}

/** Why a call failed, in the player's language. A fault in this program is thrown on. */
export function explain(error: unknown): string {
  if (!(error instanceof TienLenError)) throw error;
  if (error.reason === "SESSION_EXPIRED") {
    forget(me.value?.id);
    go({ page: "home" });
    notify(text.value.reasons.SESSION_EXPIRED);
  }
  const { reasons } = text.value;
  if (error.reason) return reasons[error.reason];
  return error.transient ? reasons.UNAVAILABLE : error.message || reasons.INTERNAL;
}

/** Does something that the server may refuse, and tells the player if it does. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    notify(explain(error));
  }
}

export interface Question {
  sentence: string;
  /** The label of the button that says yes. */
  yes: string;
  answer(agreed: boolean): void;
}

export const question = signal<Question | undefined>(undefined);

/** Asks before a step that cannot be undone. */
export function confirmed(sentence: string, yes: string): Promise<boolean> {
  return new Promise((resolve) => {
    const answer = (agreed: boolean) => {
      question.value = undefined;
      resolve(agreed);
    };
    question.value = { sentence, yes, answer };
  });
}
