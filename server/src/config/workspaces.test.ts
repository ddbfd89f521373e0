import { expect, test } from 'vitest';
import { workspaceSettings, workspacesSchema } from './workspaces.ts';

const read = (written) => workspaceSettings(workspacesSchema.parse(written));
const faultOf = (written) => workspacesSchema.safeParse(written).error?.issues[0]?.message;

test('memory is read as people write it, and is 4 GB unless it is', () => {
  const bytes = [undefined, '4g', '4 GB', '4GiB', '4096m', '4.0G'].map(
    (memory) => read({ memory }).limits.memory_bytes,
  );
  expect(new Set(bytes)).toEqual(new Set([2 ** 32]));
  for (const memory of ['4', '1m', '-1g', 'lots'])
    expect(faultOf({ memory }), memory).toContain('such as 4g');
});

test("a domain is a name and nothing else, since it is written into Squid's configuration", () => {
  const allowed_domains = ['Example.COM.', '*.example.org', '.example.net'];
  expect(read({ allowed_domains }).allowedDomains).toEqual(['example.com', '.example.org', '.example.net']);
  for (const domain of [
    '*',
    '.com',
    'a.com\nhttp_access allow all',
    'a.com b.com',
    'https://a.com',
    '10.0.0.1',
    '-i',
  ])
    expect(faultOf({ allowed_domains: [domain] }), domain).toContain('expected a domain');
});

test("the template's switch is read as any other, and other variables pass as they are", () => {
  const { variables } = read({ variables: { install: 'False', mode: 'False' } });
  expect(variables).toEqual({ install: false, mode: 'False' });
});

test('a secret cannot be named out of its folder', () => {
  for (const name of ['../key', '.new', 'a b'])
    expect(faultOf({ secret_files: { [name]: 'file' } }), name).toContain('expected a name');
});
