import type { ConversationFacts } from '@beckon/shared/protocol/conversation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { dollarsInWords, spendInFull, spendInWords } from '@beckon/shared/usage/words';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** Short enough for the header. Only Codex records how much its model can hold. */
export function contextUsed({
  context_tokens: used,
  context_window: most,
}: ConversationFacts): string | undefined {
  if (!used) return undefined;
  return most ? `${Math.ceil((100 * used) / most)}% context` : `${compact.format(used)} context`;
}

/** OpenCode may know a price that the relay does not. */
export function costOf({ usage }: Pane, { cost_usd }: ConversationFacts): string | undefined {
  if (cost_usd && !usage?.cost) return dollarsInWords(cost_usd);
  return usage && spendInWords(usage);
}

/** By the label that the pane's details give each. */
export function describeFacts(pane: Pane, facts: ConversationFacts): Record<string, string | undefined> {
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
    Cost: pane.usage && (pane.usage.cost || !facts.cost_usd) ? spendInFull(pane.usage) : costOf(pane, facts),
    'MCP servers': facts.mcp_servers?.join(', '),
    Session: facts.session_id,
  };
}
