import type { Adapter } from './agents/adapter.ts';
import { BUILT_IN_ADAPTERS } from './agents/built-in.ts';
import { describeAgent, readAgent } from './agents/read-agent.ts';
import { readProgram } from './programs/read-program.ts';
import type { Observation, Reading } from './reading.ts';
import { layOut } from './text/layout.ts';

/** What a pane is doing or asking, from one look at it. Pure, and never throws. */
export function detect(observation: Observation): Reading {
  try {
    return readScreen(observation, BUILT_IN_ADAPTERS);
  } catch (error) {
    // One odd screen must not stop the watch, nor pass for a pane that needs nothing.
    const summary = `This screen could not be read: ${String(error)}`;
    return { agent: null, status: 'running', detail: 'possibly_waiting', summary };
  }
}

/** An agent's own dialog or composer outranks whatever its transcript quotes. */
export function readScreen(observation: Observation, adapters: readonly Adapter[]): Reading {
  const layout = layOut(observation.screen);
  for (const adapter of adapters) {
    const reading = readAgent(adapter, observation, layout);
    if (reading) return reading;
  }
  const program = readProgram(observation, layout);
  const adapter = adapters.find(({ recognise }) => recognise.command.test(observation.command));
  if (!adapter) return { agent: null, ...program };
  // Starting up, between two frames, or on a page of its own: its turn is not known to have ended.
  const status = program.status === 'idle' ? 'running' : program.status;
  return { ...program, ...describeAgent(adapter, observation), status };
}
