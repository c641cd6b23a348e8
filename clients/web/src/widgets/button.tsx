import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { attempt } from "../state/notices";
import { Icon, type IconName } from "./icon";

type Action = () => unknown;

/** Runs one action at a time, so that a double tap sends one call, and reports its refusal. */
export function useAction(): [run: (action: Action) => Promise<void>, busy: boolean] {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  async function run(action: Action) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await attempt(async () => action());
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return [run, busy];
}

interface ButtonProps {
  action: Action;
  look?: string;
  icon?: IconName;
  /** The name for screen readers, where the visible text is absent or not enough. */
  label?: string;
  disabled?: boolean;
  children?: ComponentChildren;
}

export function Button({ action, look = "", icon, label, disabled, children }: ButtonProps) {
  const [run, busy] = useAction();
  return (
    <button
      type="button"
      class={`button ${look} ${children ? "" : "round"}`}
      aria-label={label}
      title={children ? undefined : label}
      // Not `disabled`, which would drop the keyboard's focus.
      aria-disabled={disabled || busy}
      onClick={() => disabled || run(action)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
