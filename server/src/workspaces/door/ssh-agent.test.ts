import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { forwardSshAgent } from './ssh-agent.ts';

async function forwarded({ isAllowed }) {
  const cwd = mkdtempSync(join(tmpdir(), 'beckon-'));
  const [real, inside] = [join(cwd, 'real'), join(cwd, 'inside')];
  const agent = execa('ssh-agent', ['-D', '-a', real], { reject: false });
  const server = createServer((client) => forwardSshAgent(client, isAllowed ? real : undefined));
  onTestFinished(async () => {
    server.close();
    agent.kill();
    await agent;
    rmSync(cwd, { recursive: true });
  });
  await once(server.listen(inside), 'listening');
  await expect.poll(() => existsSync(real), { timeout: 20_000 }).toBe(true);
  const through = (socket) => (script) =>
    execa('sh', ['-c', script], { cwd, env: { SSH_AUTH_SOCK: socket }, reject: false });
  await through(real)(
    'for key in mine other; do ssh-keygen -qt ed25519 -N "" -C $key -f $key; done; ssh-add mine; rm mine',
  );
  writeFileSync(join(cwd, 'text'), 'to be signed');
  return through(inside);
}

test('a workspace can list keys and sign, and cannot add or remove any', async () => {
  const inside = await forwarded({ isAllowed: true });
  expect((await inside('ssh-keygen -Y sign -f mine.pub -n file text')).exitCode).toBe(0);
  expect((await inside('ssh-add other')).failed).toBe(true);
  expect((await inside('ssh-add -d mine.pub')).failed).toBe(true);
  await inside('ssh-add -D');
  expect((await inside('ssh-add -l')).stdout).toMatch(/^256 \S+ mine \(ED25519\)$/);
});

test('a workspace that was not given the agent sees no key', async () => {
  const inside = await forwarded({ isAllowed: false });
  expect(await inside('ssh-add -l')).toMatchObject({ failed: true, stdout: '' });
});
