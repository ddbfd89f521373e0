import type { AgentReport } from '../core.ts';

/** What each event that Beckon hooks into says of the agent. Null only names the session. */
export const EVENTS = {
  claude: {
    SessionStart: null,
    UserPromptSubmit: 'prompted',
    PermissionRequest: 'waiting',
    PostToolUse: 'working',
    Stop: 'done',
    StopFailure: 'failed',
  },
  codex: {
    SessionStart: null,
    UserPromptSubmit: 'prompted',
    PermissionRequest: 'waiting',
    PostToolUse: 'working',
    Stop: 'done',
  },
  gemini: {
    SessionStart: null,
    BeforeAgent: 'prompted',
    Notification: 'waiting',
    AfterTool: 'working',
    AfterAgent: 'done',
  },
  opencode: {
    'session.busy': 'working',
    'session.idle': 'done',
    'permission.asked': 'waiting',
    'question.asked': 'waiting',
  },
} as const satisfies Record<string, Record<string, NonNullable<AgentReport['state']> | null>>;

export type HookedAgent = keyof typeof EVENTS;
export const HOOKED_AGENTS = Object.keys(EVENTS) as HookedAgent[];

export function isHookedAgent(name: string): name is HookedAgent {
  return Object.hasOwn(EVENTS, name);
}
