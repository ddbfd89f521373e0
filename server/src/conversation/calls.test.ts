import { expect, test } from 'vitest';
import { describeScript } from './agents/codex-script.ts';
import { describeCall } from './calls.ts';

test.each([
  [{ command: ['bash', '-lc', 'make test'] }, 'command', 'make test'],
  [{ filePath: 'a.js', oldString: 'one\ntwo', newString: 'one\n2' }, 'diff', ' one\n-two\n+2'],
  [
    { file_path: 'a', old_string: 'x', new_string: '', replace_all: true },
    'diff',
    '@@ every occurrence @@\n-x',
  ],
  [{ plan: '# Add login\n\n1. Users' }, 'markdown', '# Add login\n\n1. Users'],
  [{ plan: [{ step: 'Read', status: 'completed' }, { step: 'Fix' }] }, 'markdown', '- [x] Read\n- [ ] Fix'],
  [{ questions: [{ question: 'Which?', options: [{ label: 'A' }, 'B'] }] }, 'markdown', 'Which?\n- A\n- B'],
  [{ file_path: 'a.js', limit: 5 }, 'text', 'file_path: a.js\nlimit: 5'],
])('%j is shown as %s', (input, format, text) => {
  expect(describeCall('Tool', input)).toMatchObject({ format, text });
});

test("a script's one call is shown as that call, however its keys are written", () => {
  const script =
    'const r = await tools.exec_command({ cmd: "echo (a: 1), }", justification: "Why", });\ntext(r);';
  expect(describeScript(script)).toMatchObject({ format: 'command', text: 'echo (a: 1), }', notes: ['Why'] });
});

test.each([
  'await tools.exec_command({cmd: "ls" + tail})',
  'await tools.exec_command({cmd: "ls"}); await tools.exec_command({cmd: "rm -r build"})',
  'await tools.exec_command(make("ls"))',
])('%s is shown whole, not as one command', (script) => {
  expect(describeScript(script)).toMatchObject({ name: 'exec', format: 'text', text: script });
});
