import type { Core } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import { redactText } from '../terminal/redact.ts';
import type { Ledger } from './ledger.ts';

const NO_PANE = { uid: '', pane_id: '', digest: '', prompt_id: null, prompt: null, context: null } as const;

/** Puts an act in the ledger before it is begun, and its outcome after. */
export function accountant(ledger: Ledger): Core['account'] {
  return async ({ id, action = 'task', pane, subject, words }, { device, mayWrite, denied }, act) => {
    if (!ledger.find(id)) {
      const { uid, pane_id } = pane ?? NO_PANE;
      const names = { uid, pane_id, reply_id: id, device, pane_name: subject, value: redactText(words) };
      const outcome = { state: 'sending', reason: null, message: null } as const;
      ledger.add({ ...NO_PANE, ...names, ...outcome, action, binding: 1 });
    }
    try {
      if (!mayWrite) throw refusalOfWriting(denied);
      const result = await act();
      ledger.setState(id, 'confirmed');
      return result;
    } catch (error) {
      if (error instanceof RelayError) ledger.setState(id, 'refused', error);
      else ledger.setState(id, 'unknown');
      throw error;
    }
  };
}

export function refusalOfWriting(denied: string | undefined): RelayError {
  if (denied) return new RelayError('not_allowed', denied);
  return new RelayError('read_only', 'This device, or the relay, may only read.');
}
