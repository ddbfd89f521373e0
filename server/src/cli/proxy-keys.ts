import type { IssuedProxyKey, ProxiedProvider, ProxyKey } from '@beckon/shared/protocol/api-proxy';
import type { Budget } from '@beckon/shared/protocol/usage';
import { shellWord } from '../sources/tmux/quote.ts';
import { age, printable, printJson } from './output.ts';
import { callRelay } from './relay-client.ts';
import { printTable } from './table.ts';

const HEADINGS = ['ID', 'AGENT', 'PROJECT', 'MADE', 'LAST USED', 'NAME'];
const NO_PROJECT = [
  "This key has no project, so a project's budget refuses its calls only in a pane that Beckon watches.",
  "Elsewhere, work in a project's folder uses that budget up and is never refused. `--project NAME` binds a key to one.",
].join('\n');

export async function listKeys({ json }: { json?: boolean }): Promise<void> {
  const keys = await callRelay<ProxyKey[]>('proxy/keys');
  if (json) printJson(keys);
  else if (keys.length > 0) printTable([HEADINGS, ...keys.map(rowOf)]);
  else if (await isOn()) console.log('The API proxy has no key. `beckon proxy key NAME` makes one.');
  else console.log('The API proxy is off. Set api_proxy in config.yaml, and restart the relay.');
}

/** Only what a shell is to run goes to standard output. */
export async function makeKey(name: string, flags: { project?: string; json?: boolean }): Promise<void> {
  const body = { name, project: flags.project };
  const budgets = flags.project ? [] : await callRelay<Budget[]>('usage/budgets');
  const issued = await callRelay<IssuedProxyKey>('proxy/keys', { method: 'POST', body });
  if (budgets.some(({ kind }) => kind === 'project')) console.error(NO_PROJECT);
  if (flags.json) return printJson(issued);
  for (const variable of issued.unset) console.log(`unset ${variable}`);
  for (const [variable, value] of Object.entries(issued.env))
    console.log(`export ${variable}=${shellWord(value)}`);
  console.error(`The key is not shown again. \`beckon proxy revoke ${issued.id}\` ends it.`);
  if (issued.codex_args.length > 0)
    console.error(`Codex needs flags as well:\n  codex ${issued.codex_args.map(shellWord).join(' ')}`);
}

export async function revokeKey(idOrName: string): Promise<void> {
  const keys = await callRelay<ProxyKey[]>('proxy/keys');
  const [key, another] = keys.filter(({ id, name }) => id === idOrName || name === idOrName);
  if (!key) throw new Error(`No key has the id or name "${idOrName}". \`beckon proxy\` lists them.`);
  if (another)
    throw new Error(`Several keys are named "${idOrName}". Give an id; \`beckon proxy\` lists them.`);
  await callRelay(`proxy/keys/${key.id}`, { method: 'DELETE' });
  console.log(`Revoked ${printable(key.name)}.`);
}

async function isOn(): Promise<boolean> {
  return (await callRelay<ProxiedProvider[]>('proxy/providers')).length > 0;
}

function rowOf({ id, agent = '-', project = '-', made_at, last_used_at, name }: ProxyKey): string[] {
  return [
    id,
    agent,
    project,
    `${age(made_at)} ago`,
    last_used_at ? `${age(last_used_at)} ago` : 'never',
    name,
  ];
}
