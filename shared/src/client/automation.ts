import type { Automation, NewRule, RuleDraft } from '../protocol/automation.ts';
import type { ReplyOutcome } from '../protocol/input.ts';
import type { Pane } from '../protocol/pane.ts';
import { panePath, type RelayClient } from './relay-client.ts';

/** What a person can do about a rule's answer, on the card as it was drawn. */
export interface RuleAct {
  readonly act: 'take' | 'cancel';
  readonly uid: string;
  readonly prompt_id?: string;
  readonly rule_id?: string;
}

export function actOnRule(client: RelayClient, ruleAct: RuleAct): Promise<ReplyOutcome | Pane> {
  const { act, uid, prompt_id, rule_id } = ruleAct;
  const body = act === 'take' ? { prompt_id, rule_id } : { prompt_id };
  return client.call('POST', `${panePath(uid)}/automation/${act}`, body);
}

export function fetchRuleDraft(client: RelayClient, uid: string): Promise<RuleDraft> {
  return client.call('GET', `${panePath(uid)}/automation/draft`);
}

export function fetchAutomation(client: RelayClient): Promise<Automation> {
  return client.call('GET', 'automation');
}

export function switchAutomation(client: RelayClient, enabled: boolean): Promise<Automation> {
  return client.call('PATCH', 'automation', { enabled });
}

export function addRule(client: RelayClient, rule: NewRule): Promise<Automation> {
  return client.call('POST', 'automation/rules', rule);
}

export function removeRule(client: RelayClient, id: string): Promise<Automation> {
  return client.call('DELETE', `automation/rules/${encodeURIComponent(id)}`);
}

export function resumeRule(client: RelayClient, id: string): Promise<Automation> {
  return client.call('POST', `automation/rules/${encodeURIComponent(id)}/resume`);
}
