import type { Adapter } from './agents/adapter.ts';
import { BUILT_IN_ADAPTERS } from './agents/built-in.ts';
import { describeAgent, isNamed, readAgent } from './agents/read-agent.ts';
import { readProgram } from './programs/read-program.ts';
import type { Observation, Reading } from './reading.ts';
import { type Layout, layOut } from './text/layout.ts';

/** A title counts as much as this many rows of the screen. */
const TITLE_WEIGHT = 3;

/** What a pane is doing or asking, from one look at it. Pure, and never throws. */
export function detect(observation: Observation, adapters: readonly Adapter[] = BUILT_IN_ADAPTERS): Reading {
  try {
    return readScreen(observation, adapters);
  } catch (error) {
    // One odd screen must not stop the watch, nor pass for a pane that needs nothing.
    const summary = `This screen could not be read: ${String(error)}`;
    return { agent: null, status: 'running', detail: 'possibly_waiting', summary };
  }
}

/** An agent's own dialog or composer outranks whatever its transcript quotes. */
export function readScreen(observation: Observation, adapters: readonly Adapter[]): Reading {
  const layout = layOut(observation.screen);
  const named = adapters.find((adapter) => isNamed(adapter, observation));
  for (const adapter of named ? [named] : likelyAdapters(adapters, observation, layout)) {
    const reading = readAgent(adapter, observation, layout);
    if (reading) return reading;
  }
  const program = readProgram(observation, layout);
  if (!named) return { agent: null, ...program };
  // Starting up, between two frames, or on a page of its own: its turn is not known to have ended.
  const status = program.status === 'idle' ? 'running' : program.status;
  return { ...program, ...describeAgent(named, observation), status };
}

/** Behind `ssh` only the title and the screen tell, and one agent may quote another. The likeliest comes first. */
function likelyAdapters(
  adapters: readonly Adapter[],
  { title, script = '' }: Observation,
  layout: Layout,
): Adapter[] {
  const evidence = ({ recognise }: Adapter): number =>
    (recognise.title.test(title) ? TITLE_WEIGHT : 0) +
    layout.rows.filter((row) => recognise.screen.test(row.text)).length;
  return adapters
    .filter(({ recognise }) => !recognise.unless.test(title) && !recognise.unless.test(script))
    .map((adapter) => ({ adapter, weight: evidence(adapter) }))
    .filter(({ weight }) => weight > 0)
    .sort((one, other) => other.weight - one.weight)
    .map(({ adapter }) => adapter);
}
