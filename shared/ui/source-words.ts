import type { SourceStatus } from '../src/protocol/pane.ts';

const MOST_NAMED = 3;

/** What a person must know of the sources whose questions cannot show. Those out of reach share one line. */
export function sourceWarnings(sources: readonly SourceStatus[] = []): string[] {
  const failing = sources
    .filter(({ state }) => state === 'failing')
    .map(({ name, message = '' }) => `Cannot watch “${name}”, so its questions may be missing. ${message}`);
  const away = sources.filter(({ state }) => state === 'unreachable');
  const names = away.map(({ name }) => `“${name}”`);
  if (away.length === 0) return failing;
  if (away.length === 1)
    return [
      ...failing,
      `${names[0]} is out of reach, so its questions may be missing (${away[0]?.message}).`,
    ];
  const who = away.length > MOST_NAMED ? `${away.length} sources` : new Intl.ListFormat('en').format(names);
  return [
    ...failing,
    `${who} are out of reach, so their questions may be missing. The app's Settings say why.`,
  ];
}
