import { execa } from 'execa';
import { expect } from 'vitest';
import { BASE_IMAGE, docker, startSshd, test } from './lab.ts';

// What a workspace cannot reach proves something only if an ordinary container can.
test('an ordinary container reaches every test host', async () => {
  await docker('network', 'create', 'plain');
  const urls = [
    'https://allowed.test',
    'http://denied.test',
    'https://neighbour.test',
    'http://private.allowed.test',
  ];
  const curl = ['curl', '-sSk', '-w', '\n', ...urls];
  const said = await docker('run', '--rm', '--network', 'plain', BASE_IMAGE, ...curl);
  expect(said.split('\n')).toEqual(urls.map((url) => `reached ${new URL(url).host}`));
});

test('sshd lets its key in', async ({ world }) => {
  const { options } = await startSshd(world, { outside: true });
  const { stdout } = await execa('ssh', [...options, 'root@allowed.test', 'echo $SSH_CONNECTION']);
  expect(stdout).toMatch(/198\.51\.100\.10 22$/);
});
