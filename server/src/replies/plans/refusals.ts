import type { Reading } from '../../detect/reading.ts';
import { RelayError } from '../../relay-error.ts';

export function invalid(field: string, problem: string): RelayError {
  return new RelayError('invalid', `${field}: ${problem}`);
}

export function refuseIfDraft({ draft }: Reading): void {
  if (!draft) return;
  throw new RelayError(
    'draft_in_the_way',
    'Text typed at the desk is in the way. Send or clear it there first.',
  );
}
