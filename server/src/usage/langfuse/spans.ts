import { createHash } from 'node:crypto';
import { VERSION } from '../../config/version.ts';
import type { CallRow } from '../call-store.ts';
import { PER_DOLLAR } from '../prices.ts';

const SPAN_KIND_CLIENT = 3;

/** The body of an OTLP request in JSON. Each call is a trace of one span, and so is complete by itself. */
export function tracesOf(calls: readonly CallRow[]): object {
  if (calls.length === 0) return { resourceSpans: [] };
  const resource = { attributes: attributesOf({ 'service.name': 'beckon' }) };
  const scope = { name: 'beckon', version: VERSION };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope, spans: calls.map(spanOf) }] }] };
}

function spanOf(call: CallRow): object {
  const digest = createHash('sha256').update(call.id).digest('hex');
  const name = call.agent || call.provider || 'agent';
  const usage = {
    input: call.input,
    output: call.output,
    cache_read_input_tokens: call.cache_read,
    cache_creation_input_tokens: call.cache_write,
  };
  return {
    traceId: digest.slice(0, 32),
    spanId: digest.slice(32, 48),
    name,
    kind: SPAN_KIND_CLIENT,
    startTimeUnixNano: `${call.at}000000`,
    endTimeUnixNano: `${call.ended_at}000000`,
    attributes: attributesOf({
      'langfuse.observation.type': 'generation',
      'langfuse.observation.model.name': call.model,
      'langfuse.observation.usage_details': JSON.stringify(usage),
      'langfuse.observation.cost_details':
        call.cost === null ? '' : JSON.stringify({ total: call.cost / PER_DOLLAR }),
      'langfuse.observation.metadata.call': call.id,
      'langfuse.observation.metadata.agent': call.agent,
      'langfuse.observation.metadata.project': call.project,
      'langfuse.observation.metadata.task': call.task,
      'langfuse.trace.name': name,
      'session.id': call.session,
    }),
  };
}

function attributesOf(values: Record<string, string>): object[] {
  return Object.entries(values).flatMap(([key, stringValue]) =>
    stringValue ? { key, value: { stringValue } } : [],
  );
}
