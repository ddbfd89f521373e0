import type { SourceStatus } from '../src/protocol/pane.ts';

/** What a person must know of a source whose questions cannot show. */
export function warningOf({ name, state, message = '' }: SourceStatus): string | undefined {
  if (state === 'failing') return `Cannot watch “${name}”, so its questions may be missing. ${message}`;
  return state === 'unreachable'
    ? `“${name}” is out of reach, so its questions may be missing: ${message}.`
    : undefined;
}
