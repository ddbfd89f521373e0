import type { ConversationFacts } from '@beckon/shared/protocol/conversation';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** Short enough for the header. Only Codex records how much its model can hold. */
export function contextUsed({
  context_tokens: used,
  context_window: most,
}: ConversationFacts): string | undefined {
  if (!used) return undefined;
  return most ? `${Math.ceil((100 * used) / most)}% context` : `${compact.format(used)} context`;
}

export function costOf({ cost_usd }: ConversationFacts): string | undefined {
  if (!cost_usd) return undefined;
  return cost_usd < 0.01 ? 'under $0.01' : `$${cost_usd.toFixed(2)}`;
}

/** By the label that the pane's details give each. */
export function describeFacts(facts: ConversationFacts): Record<string, string | undefined> {
  const {
    context_tokens: used,
    context_window: most,
    input_tokens: input,
    output_tokens: output = 0,
  } = facts;
  const limit = most ? ` of ${compact.format(most)}` : '';
  return {
    Context: used ? `${compact.format(used)}${limit} tokens` : undefined,
    Tokens: input ? `${compact.format(input)} in, ${compact.format(output)} out` : undefined,
    Cost: costOf(facts),
    'MCP servers': facts.mcp_servers?.join(', '),
    Session: facts.session_id,
  };
}
