import type { AgentHooks, HooksStatus } from '@beckon/shared/protocol/hooks';
import type { TemplateResult } from 'lit';

export interface Check {
  /** Undefined for what is neither in order nor amiss. */
  readonly ok: boolean | undefined;
  readonly title: string;
  readonly detail: string;
  readonly action?: TemplateResult;
}

const NAMES: Readonly<Record<string, string>> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
};
const INSTALL = 'Run “beckon hooks install” on the server';

export function hooksCheck({ agents, fault }: HooksStatus): Check {
  const named = (wanted: AgentHooks['state']): string =>
    new Intl.ListFormat('en-GB').format(
      agents.filter(({ state }) => state === wanted).map(({ agent }) => NAMES[agent] ?? agent),
    );
  const unreadable = agents.find(({ state }) => state === 'unreadable');
  if (unreadable) {
    const detail = `${unreadable.path}: ${unreadable.message}.`;
    return { ok: false, title: `Cannot read the hooks of ${named('unreadable')}`, detail };
  }
  if (named('outdated'))
    return { ok: false, title: `Hooks for ${named('outdated')} are out of date`, detail: `${INSTALL}.` };
  if (!named('installed')) {
    const detail = `Everything works without them. ${INSTALL} for quicker and richer state.`;
    return { ok: undefined, title: 'No hooks', detail };
  }
  if (fault) return { ok: false, title: 'Hooks cannot reach the relay', detail: fault };
  const missing = named('not_installed');
  const detail = missing
    ? `${INSTALL} to add ${missing}.`
    : 'They report turns and approvals as these happen.';
  return { ok: true, title: `Hooks for ${named('installed')}`, detail };
}
