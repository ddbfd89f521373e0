import type { ToolCall } from '@beckon/shared/protocol/conversation';
import { diffLines } from 'diff';
import { type Fields, fields, list, string } from './json.ts';

export interface Call extends Pick<ToolCall, 'name' | 'summary' | 'format' | 'notes'> {
  /** The whole input. */
  readonly text: string;
}

/** Past this many changed lines, comparing is slow and tells no more than "all of it". */
const MAX_EDIT_LENGTH = 400;
const NOTES = ['description', 'justification', 'instruction', 'file_path', 'filePath', 'workdir', 'dir_path'];
const SUBJECTS = ['file_path', 'filePath', 'url', 'pattern', 'query', 'path', 'description', 'prompt'];

/** Says what a tool call does. The agents name their tools apart, but give them inputs of the same few shapes. */
export function describeCall(name: string, input: Fields): Call {
  const call = describeInput(name, input);
  const notes = NOTES.map((field) => string(input[field])).filter(Boolean);
  return call.format === 'text' || notes.length === 0 ? call : { ...call, notes };
}

function describeInput(name: string, input: Fields): Call {
  const path = firstString(input, 'file_path', 'filePath');
  const patch = firstString(input, 'patchText', 'patch', 'input', 'command');
  const command = commandOf(input.command ?? input.cmd);
  const plan = string(input.plan);
  const change = path && changeOf(input);

  if (patch.startsWith('*** Begin Patch')) return describePatch(name, patch);
  if (command) return { name, format: 'command', summary: command, text: command };
  if (change) return { name, format: 'diff', summary: path, text: change };
  if (plan) return { name, format: 'markdown', summary: plan.replace(/^\W+|\n.*/gs, ''), text: plan };
  if (list(input.questions).length > 0) return describeQuestions(name, list(input.questions).map(fields));

  const steps = list(input.todos ?? input.plan).map(fields);
  if (steps.length > 0) return describeSteps(name, steps);
  const lines = Object.entries(input).map(
    ([key, value]) => `${key}: ${string(value) || JSON.stringify(value)}`,
  );
  return { name, format: 'text', summary: firstString(input, ...SUBJECTS), text: lines.join('\n') };
}

/** `mcp__github__create_issue` is of the server `github`. */
export function mcpServerOf(toolName: string): string | undefined {
  return /^mcp__(.+?)(?:__|$)/.exec(toolName)?.[1];
}

/** A unified diff without the lines that only name its file. */
export function hunksOf(diff: string): string {
  const first = diff.search(/^@@ /m);
  return first < 0 ? '' : diff.slice(first).trimEnd();
}

function firstString(input: Fields, ...names: string[]): string {
  return names.map((name) => string(input[name])).find(Boolean) ?? '';
}

function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return string(command);
  const words = command.map(string);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? string(words[2]) : words.join(' ');
}

function changeOf(input: Fields): string {
  if (typeof input.content === 'string') return signed('+', input.content);
  const edits = Array.isArray(input.edits) ? input.edits.map(fields) : [input];
  return edits.map(editOf).filter(Boolean).join('\n@@ @@\n');
}

function editOf(edit: Fields): string {
  const before = firstString(edit, 'old_string', 'oldString');
  const after = firstString(edit, 'new_string', 'newString');
  const parts = diffLines(before, after, { maxEditLength: MAX_EDIT_LENGTH, ignoreNewlineAtEof: true });
  if (!parts) return `${signed('-', before)}\n${signed('+', after)}`;
  const lines = parts.map(({ added, removed, value }) => signed(added ? '+' : removed ? '-' : ' ', value));
  const isEverywhere = edit.replace_all === true || edit.replaceAll === true || edit.allow_multiple === true;
  return [...(isEverywhere ? ['@@ every occurrence @@'] : []), ...lines].join('\n');
}

function signed(sign: string, text: string): string {
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.map((line) => sign + line).join('\n');
}

function describePatch(name: string, patch: string): Call {
  const files = [...patch.matchAll(/^\*\*\* \w+ File: (.+)$/gm)].map(([, file]) => file);
  const text = patch.replace(/^\*\*\* (?:Begin|End) Patch\n?/gm, '').trimEnd();
  return { name, format: 'diff', summary: files.join(', '), text };
}

function describeQuestions(name: string, questions: Fields[]): Call {
  const titles = questions.map((question) => firstString(question, 'question', 'title'));
  const blocks = questions.map(({ options }, index) => {
    const labels = list(options).map((option) => `- ${string(option) || string(fields(option).label)}`);
    return [titles[index], ...labels].join('\n');
  });
  return { name, format: 'markdown', summary: titles.join(' '), text: blocks.join('\n\n') };
}

function describeSteps(name: string, steps: Fields[]): Call {
  const isDone = (step: Fields) => step.status === 'completed';
  const lines = steps.map(
    (step) => `- [${isDone(step) ? 'x' : ' '}] ${firstString(step, 'content', 'step', 'description')}`,
  );
  const summary = `${steps.filter(isDone).length} of ${steps.length} done`;
  return { name, format: 'markdown', summary, text: lines.join('\n') };
}
