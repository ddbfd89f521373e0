import { execaSync } from 'execa';
import type { World } from '../support/world.ts';
import { anthropicApi } from './models/anthropic.ts';
import { chatApi } from './models/chat.ts';
import { geminiApi } from './models/gemini.ts';
import type { Api, Model } from './models/model.ts';
import { responsesApi } from './models/responses.ts';

export interface Setup {
  api: Api<never>;
  /** Writes the settings that point the agent at the model and make it ask, and gives its command line. */
  prepare(world: World, model: Model): string;
  /** Shows on its screen once it takes a message. */
  ready: RegExp;
}

const KEY = 'stand-in-key';

/** Settings that a test wrote first, such as hooks, are kept. */
function addSettings(world: World, file: string, settings: object): void {
  world.write(file, JSON.stringify({ ...JSON.parse(world.read(file) || '{}'), ...settings }));
}

export const SETUPS = {
  claude: {
    api: anthropicApi,
    ready: /shortcuts|mode on/,
    prepare(world, { url, folder }) {
      addSettings(world, '.claude.json', {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        customApiKeyResponses: { approved: [KEY], rejected: [] },
        projects: { [folder]: { hasTrustDialogAccepted: true } },
      });
      const settings = {
        permissions: { defaultMode: 'default' },
        tui: 'default',
        skipWebFetchPreflight: true,
      };
      addSettings(world, '.claude/settings.json', settings);
      return `env ANTHROPIC_BASE_URL=${url} ANTHROPIC_API_KEY=${KEY} CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 claude`;
    },
  },
  codex: {
    api: responsesApi,
    ready: /gpt-.* ·/i,
    prepare(world, { url, folder }) {
      const lines = [
        'model_provider = "standin"',
        'approval_policy = "on-request"',
        'sandbox_mode = "read-only"',
        'check_for_update_on_startup = false',
        '[model_providers.standin]',
        'name = "Stand-in"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
        'env_key = "STANDIN_API_KEY"',
        'request_max_retries = 0',
        `[projects."${folder}"]`,
        'trust_level = "trusted"',
      ];
      world.write('.codex/config.toml', lines.join('\n'));
      // Its background server would outlive the pane.
      const hasDaemon = execaSync('codex', ['--help'], { env: world.env }).stdout.includes('--no-daemon');
      return `env STANDIN_API_KEY=${KEY} codex ${hasDaemon ? '--no-daemon' : ''}`;
    },
  },
  gemini: {
    api: geminiApi,
    ready: /Tips for getting started|Gemini CLI v/,
    prepare(world, { url }) {
      addSettings(world, '.gemini/settings.json', {
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      });
      const variables = `GOOGLE_GEMINI_BASE_URL=${url} GEMINI_API_KEY=${KEY} GEMINI_CLI_TRUST_WORKSPACE=true`;
      return `env ${variables} gemini --model gemini-2.5-pro`;
    },
  },
  opencode: {
    api: chatApi,
    ready: /Demo (Large|Small)/,
    prepare(world, { url }) {
      const limit = { context: 200_000, output: 8000 };
      const models = { large: { name: 'Demo Large', limit }, small: { name: 'Demo Small', limit } };
      const options = { baseURL: `${url}/v1`, apiKey: KEY };
      addSettings(world, '.config/opencode/opencode.json', {
        model: 'standin/large',
        enabled_providers: ['standin'],
        autoupdate: false,
        permission: { bash: 'ask', edit: 'ask', webfetch: 'ask' },
        provider: { standin: { name: 'Stand-in', npm: '@ai-sdk/openai-compatible', options, models } },
      });
      return 'env OPENCODE_DISABLE_MODELS_FETCH=1 opencode';
    },
  },
} satisfies Record<string, Setup>;

export type AgentName = keyof typeof SETUPS;
export const AGENT_NAMES = Object.keys(SETUPS) as AgentName[];
