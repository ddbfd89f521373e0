import { createParser } from 'eventsource-parser';
import type { RelayEvent } from '../protocol/events.ts';
import { Unreachable } from './errors.ts';

/** Far above a snapshot of hundreds of panes. An event past it breaks the connection. */
const MAX_EVENT_CHARACTERS = 32_000_000;

export interface StreamReader {
  /** Some bytes have come, a whole event or not. */
  stirred(): void;
  event(event: RelayEvent): void;
}

/** Reads server-sent events until the stream breaks or is aborted. Either way it throws. */
export async function readEvents(
  response: Response,
  signal: AbortSignal,
  reader: StreamReader,
): Promise<never> {
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARACTERS,
    onEvent: ({ data }) => signal.aborted || reader.event(JSON.parse(data) as RelayEvent),
  });
  const chunks = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const chunk = await chunks?.read().catch(() => undefined);
    if (!chunk || chunk.done || signal.aborted) throw new Unreachable('The connection was lost.');
    reader.stirred();
    parser.feed(chunk.value);
  }
}
