import type { ConductorStatus } from '@beckon/shared/protocol/conductor';
import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import { nextCheckAt } from './heartbeat.ts';
import { ownPane, type Podium } from './podium.ts';
import { isHeldByDraft } from './post.ts';

export function statusOf(podium: Podium): ConductorStatus {
  const { store, settings, folder } = podium;
  const { launch, lastUid, session, checkedAt, failure, isWanted } = store.state;
  const pane = ownPane(podium);
  const agent = launch?.agent ?? settings.agent;
  const nextAt = nextCheckAt(podium);
  return {
    state: stateOf(podium, pane),
    problem: failure ?? (isWanted ? (podium.restraint ?? hindranceIn(podium, pane)) : undefined) ?? null,
    agent,
    uid: lastUid ?? null,
    has_context: session !== undefined,
    queued: store.queued().length,
    heartbeat_minutes: settings.heartbeatMinutes,
    last_check_at: checkedAt === undefined ? null : new Date(checkedAt).toISOString(),
    next_check_at: nextAt === undefined ? null : new Date(Math.max(nextAt, Date.now())).toISOString(),
    may: settings.rights(),
    warnings: [...settings.warnings(), ...policyFaults(podium), ...confinementWarnings(podium, agent)],
    folder: folder.path,
  };
}

function stateOf({ store }: Podium, pane: Pane | undefined): ConductorStatus['state'] {
  const { isWanted, failure, awaited } = store.state;
  if (!isWanted) return failure ? 'failed' : 'stopped';
  if (!pane || hasEnded(pane)) return 'starting';
  if (pane.status === 'waiting_input' && !pane.composer) return 'asking';
  if (!pane.composer && !awaited) return 'starting';
  return pane.status === 'running' || awaited ? 'working' : 'idle';
}

function hindranceIn(podium: Podium, pane: Pane | undefined): string | undefined {
  if (!pane || hasEnded(pane)) return undefined;
  if (pane.status === 'detached') return 'Its tmux server does not answer.';
  if (pane.usage_limit) return pane.usage_limit.text;
  if (pane.status === 'error') return pane.summary;
  const isHeld = pane.status === 'idle' && !podium.store.state.awaited && isHeldByDraft(podium, pane);
  return isHeld ? 'Unsent text in its pane holds up every message. Send or clear it there.' : undefined;
}

function policyFaults({ folder }: Podium): string[] {
  try {
    folder.policy();
    return [];
  } catch (error) {
    return [(error as Error).message];
  }
}

function confinementWarnings({ launching }: Podium, agent: string): string[] {
  if (!launching.launchers.isOwn(agent)) return [];
  return [`The command of ${agent} is your own, so it is up to you to take away its shell and file tools.`];
}
