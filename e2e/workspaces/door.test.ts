import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import { expect } from 'vitest';
import { audited, MESSAGE } from '../support/api-proxy.ts';
import { asking } from '../support/asking.ts';
import { Provider, REAL_KEYS } from '../support/provider.ts';
import { TOKEN, until } from '../support/world.ts';
import { startSshd, test } from './lab.ts';
import { moveIn } from './tenant.ts';

test('from inside, ask_human and the API proxy work, and no other route does', async ({ world }) => {
  const provider = await new Provider().start();
  world.cleanUps.push(() => provider.stop());
  const api_proxy = { anthropic: { upstream: provider.url, key: REAL_KEYS.anthropic }, agents: ['talker'] };
  const { bench, container, inside, heard } = await moveIn(world, { config: { api_proxy } });
  const body = JSON.stringify({ ...MESSAGE, stream: true });
  const headers = '-H "x-api-key: $ANTHROPIC_AUTH_TOKEN" -H "anthropic-version: 2023-06-01"';
  const call = `curl -sS ${headers} -d '${body}' "$ANTHROPIC_BASE_URL/v1/messages" > answer`;
  const task = await bench.create(`run: ${call}`, { mcps: ['beckon'] });
  const { worktree } = await task.ready();
  expect((await inside(`cat ${worktree}/answer`)).stdout).toContain('message_stop');
  expect(await audited(world)).toMatchObject([{ status: 200, task: 't-001' }]);
  const [launch] = await heard();
  expect(JSON.stringify(launch.env)).not.toContain(REAL_KEYS.anthropic);

  const { command, args } = JSON.parse((await inside(`cat ${launch.flags[0]}`)).stdout).mcpServers.beckon;
  const client = new Client({ name: 'tester', version: '1' });
  const transport = {
    command: 'docker',
    args: ['exec', '-i', container, command, ...args],
    env: process.env,
  };
  await client.connect(new StdioClientTransport(transport));
  world.cleanUps.push(() => client.close());
  const calling = client.callTool({
    name: 'ask_human',
    arguments: { question: 'Ship it?', type: 'confirm' },
  });
  const question = await asking(world, 'Ship it?');
  const { pane_id, ...shown } = await question.get();
  expect(shown).toMatchObject({ remote: true, command: expect.stringContaining(' in ws.box') });
  for (const way of ['open-editor', 'open-terminal'])
    expect((await world.api('POST', `${question.path}/${way}`, {})).body).toEqual({
      opened: false,
      message: expect.stringContaining('"ws.box"'),
    });

  const request = (words) => inside(`curl -s -H 'Beckon-Token: ${TOKEN}' ${words}`);
  const answer = `-d '{"type":"confirm","value":true}' 127.0.0.1:4380/panes/${encodeURIComponent(pane_id)}/input`;
  for (const words of [
    '127.0.0.1:4380/panes',
    '127.0.0.1:4380/proxy/keys',
    '--path-as-is 127.0.0.1:4380/v1/../panes',
    answer,
  ])
    expect(JSON.parse((await request(words)).stdout).error.code).toBe('report_only');
  await question.answer({ type: 'confirm', value: false });
  expect((await calling).content).toEqual([{ type: 'text', text: 'no' }]);

  await world.stop('SIGKILL');
  await until(
    'the door to end with the relay',
    async () => (await inside('pgrep -f "beckon.cjs [d]oor"')).failed,
  );
});

test('git pushes over SSH with a key that stays outside', async ({ world }) => {
  const { key } = await startSshd(world, { outside: true });
  const socket = join(world.dir, 'ssh-agent');
  const agent = execa('ssh-agent', ['-D', '-a', socket], { reject: false });
  world.cleanUps.push(() => agent.kill());
  await until('the SSH agent', () => existsSync(socket));
  const env = { SSH_AUTH_SOCK: socket };
  await execa('ssh-add', [key], { env });
  const { bench, web, inside } = await moveIn(world, { env, workspaces: { ssh_agent: ['box'] } });

  const ssh = 'GIT_SSH_COMMAND="ssh -o StrictHostKeyChecking=accept-new"';
  const push = `${ssh} git push root@www.allowed.test:${web.remote} HEAD:refs/heads/from-inside > log 2>&1`;
  const task = await bench.create(`run: ${push}`);
  const { worktree } = await task.ready();
  expect((await inside(`cat ${worktree}/log`)).stdout).toContain('new branch');
  expect(web.log('from-inside', { remote: true })).toEqual(['Begin']);
  const byHand = await inside(`bash -lc 'ssh-add -l && beckon --help'`);
  expect(byHand.stdout).toMatch(/ED25519.*Ask the user/s);
  expect((await inside('grep -rls "PRIVATE KEY-----" ~/.ssh /run/secrets')).stdout).toBe('');
});
