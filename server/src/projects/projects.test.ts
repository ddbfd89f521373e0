import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { appendYaml, editYaml } from './edit-yaml.ts';
import { Projects } from './projects.ts';

function setUp(text) {
  const home = mkdtempSync(join(tmpdir(), 'beckon-projects-'));
  const path = join(home, 'projects.yaml');
  const write = (content) => writeFileSync(path, content);
  if (text !== undefined) write(text);
  const changed = vi.fn();
  const projects = new Projects({ home, env: { PATH: process.env.PATH }, changed, warn: () => {} });
  onTestFinished(() => {
    projects.stop();
    rmSync(home, { recursive: true });
  });
  const repo = join(home, 'repo');
  execFileSync('git', ['init', '-q', repo]);
  const names = () => projects.list().map(({ name }) => name);
  return { home, repo, projects, changed, names, write, read: () => readFileSync(path, 'utf8') };
}

test('a project has safe defaults, and is found in any letter case', () => {
  const { projects } = setUp('projects:\n  - { name: Web, path: ~/web, keywords: "login, 404" }');
  expect(projects.get('wEB')).toMatchObject({
    path: join(homedir(), 'web'),
    keywords: ['login', '404'],
    on_approve: 'merge',
    skip_permissions: false,
  });
  expect(() => projects.get('api')).toThrow('no project named "api". Known: Web.');
});

test.for([
  ['{ name: ../up, path: /a }', 'projects[1].name: expected a name'],
  ['{ name: a.b, path: /a }', 'projects[1].name: expected a name'],
  ['{ name: GOOD, path: /a }', 'projects[1].name: there is a project named "good"'],
  ['{ name: a }', 'projects[1].path: expected the path'],
  ['{ name: a, path: /a, base: --force }', 'projects[1].base: expected the name of a branch'],
  ['{ name: a, path: /a, keyword: x }', 'projects[1].keyword: no such setting. Did you mean "keywords"?'],
  ['just words', 'projects[1]: expected settings'],
])('%s is a fault that leaves the other projects', ([entry, fault]) => {
  const { projects, names } = setUp(`projects:\n  - { name: good, path: /a }\n  - ${entry}\n`);
  expect(names()).toEqual(['good']);
  expect(projects.faults()).toEqual([expect.stringContaining(`projects.yaml, line 3: ${fault}`)]);
});

test.for([
  ['cron: "61 * * * *"', 'cron: expected a schedule'],
  ['cron: "0 0 30 2 *"', 'cron: expected a schedule'],
  ['cron: "@daily", timezone: Mars/Olympus', 'timezone: expected a time zone'],
  ['secret: hunter2', 'at least 16 characters.'],
  ['agent: claude', 'give one of cron'],
])('a trigger with %s is a fault that leaves its project', ([fields, fault]) => {
  const { projects, names } = setUp(
    `projects: [{ name: a, path: /a, triggers: [{ name: t, msg: m, ${fields} }] }]`,
  );
  expect([names(), projects.triggers()]).toEqual([['a'], []]);
  expect(projects.faults()).toEqual([expect.stringContaining(fault)]);
  expect(projects.faults()[0]).not.toContain('hunter2');
});

test('an edit counts at once, and what turns faulty stays as it was', async () => {
  const { projects, names, write, changed } = setUp();
  write('projects: [{ name: a, path: /a }]');
  expect(names()).toEqual(['a']);
  write('projects: [{ name: a, path: /b, hold_push: maybe }, { name: b, path: /b }]');
  expect(projects.list()).toMatchObject([{ path: '/a' }, { name: 'b' }]);
  expect(projects.faults()[0]).toMatch(/hold_push.*last good reading of "a"/);
  write('projects: [');
  await expect.poll(() => changed.mock.calls.length).toBe(3);
  expect(names()).toEqual(['a', 'b']);
  expect(projects.faults()[0]).toMatch(/line 1: not valid YAML.*last good reading/);
  expect(() => projects.remove('a')).toThrow('left as it is');
});

const WRITTEN = `# Mine
projects:
    - {name: one,   path: /one}   # the first

    # the second
    - name:   two
      path: /two   # far
      keywords:
        - a
      test: |
        make
      agent: codex
    - { name: faulty }

# The end
`;

test.for(['\n', '\r\n'])('changes keep the comments, the layout and the line end %j', async (end) => {
  const { projects, repo, read } = setUp(WRITTEN.replaceAll('\n', end));
  await projects.add({ name: '007', path: repo, agent: null });
  await projects.update('ONE', { keywords: ['a, b', 'c'] });
  await projects.update('two', { keywords: ['b'], test: 'a: #b', agent: null, hold_push: true });
  const edited = WRITTEN.replace('/one}', '/one, keywords: ["a, b", c]}')
    .replace(/keywords:\n[^$]*codex/, 'keywords: [b]\n      test: "a: #b"\n      hold_push: true')
    .replace('faulty }\n', `faulty }\n    - name: "007"\n      path: ${repo}\n`);
  expect(read()).toBe(edited.replaceAll('\n', end));
  projects.remove('faulty');
  expect(read()).toBe(edited.replace('    - { name: faulty }\n', '').replaceAll('\n', end));
});

test.for([undefined, '', '# Mine', '\ufeff# Mine\nprojects:', '# Mine\nprojects: []\n', '---\n# Mine\n'])(
  'the first project can be added to %j, removed, and added again',
  async (text) => {
    const { projects, repo, names, read } = setUp(text);
    await projects.add({ name: 'a', path: repo });
    projects.remove('a');
    await projects.add({ name: 'b', path: repo });
    expect([names(), projects.faults()]).toEqual([['b'], []]);
    expect(read().includes('# Mine')).toBe(Boolean(text));
  },
);

test('a change that is refused names its cause and writes nothing', async () => {
  const { projects, home, repo, read } = setUp(WRITTEN);
  mkdirSync(join(repo, 'inner'));
  const add = (name, path) => expect(projects.add({ name, path })).rejects;
  await add('a', home).toThrow('is not a git repository');
  await add('a', join(home, 'none')).toThrow('There is no folder');
  await add('a', join(repo, 'inner')).toThrow('within the git repository');
  await add('a', 'repo').toThrow('starts with "/"');
  await add('$(x)', repo).toThrow(/^name: expected a name/);
  await add('One', repo).toThrow('named "one" already');
  await expect(projects.update('three', {})).rejects.toThrow('no project named');
  expect(read()).toBe(WRITTEN);
});

test('any text is read back as it was given', () => {
  const unit = fc.constantFrom(...'a :#-[]{},"\'\n\t\\&*!|>%é');
  fc.assert(
    fc.property(fc.string({ unit }), fc.constantFrom(0, 1), (test, index) => {
      const changed = editYaml(WRITTEN, ['projects', index, 'test'], test);
      const added = appendYaml(changed, ['projects', index, 'triggers'], { msg: test });
      expect(parse(added).projects[index]).toMatchObject({ test, triggers: [{ msg: test }] });
      expect(added.match(/# (Mine|the first|the second|far|The end)/g)).toHaveLength(5);
    }),
    { examples: [[' \n', 1]] },
  );
});
