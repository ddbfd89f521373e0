import type { Explanation, Label, ScreenCase } from '../protocol/rules.ts';

/** What a person says the screen really shows. Whatever is left out stays as it was read. */
export interface Correction {
  readonly status?: Label['status'];
  readonly type?: Label['input_type'];
  readonly prompt?: string;
  readonly options?: readonly string[];
  readonly agent?: string;
  readonly about?: string;
}

const TTY_INPUT: Record<string, string> = {
  read: 'blocked in a read',
  poll: 'polled',
  none: 'not being read',
  unknown: 'not known to be read',
};

/** An explanation in words, as pairs of a heading and its text. */
export function factsOf(explanation: Explanation): [name: string, text: string][] {
  const { reading, rule, rows, tty, cursor, command, script } = explanation;
  const range = rows && (rows.top === rows.bottom ? `row ${rows.top}` : `rows ${rows.top} to ${rows.bottom}`);
  const mode = tty.canonical === undefined ? undefined : tty.canonical ? 'line mode' : 'raw mode';
  const echo = tty.echo === undefined ? undefined : `echo ${tty.echo ? 'on' : 'off'}`;
  const facts = {
    Reading: [reading.status, reading.detail, reading.input_type],
    Rule: [rule ?? 'none', range],
    Prompt: [reading.prompt],
    Options: [reading.options?.map((label, index) => `${index + 1}. ${label}`).join('\n')],
    Context: [reading.context],
    Summary: [reading.prompt ? undefined : reading.summary],
    Draft: [reading.draft],
    Program: [
      command,
      script !== command && script,
      reading.agent ? `adapter ${reading.agent}` : 'no adapter',
    ],
    Title: [explanation.title],
    Terminal: [TTY_INPUT[tty.input], mode, echo],
    Cursor: [`row ${cursor.y}`, `column ${cursor.x}`, !cursor.visible && 'hidden'],
  };
  return Object.entries(facts)
    .map(([name, parts]): [string, string] => [name, parts.filter(Boolean).join(', ')])
    .filter(([, text]) => text !== '');
}

export function corrected(read: ScreenCase, correction: Correction): ScreenCase {
  const { agent, about } = correction;
  return {
    ...read,
    agent: agent || read.agent,
    about: about || read.about,
    expect: labelOf(read, correction),
  };
}

/** The case as its file holds it. JSON leaves the C1 controls as they are, which a terminal would act on. */
export function caseText(screenCase: ScreenCase): string {
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(screenCase, null, 2).replace(/[\x7f-\x9f]/g, escaped)}\n`;
}

export function caseFileName({ agent, command, expect, cols, rows }: ScreenCase): string {
  const name = `${agent === 'plain' ? command : agent}-${expect.status}-${cols}x${rows}`;
  return `${name.replace(/[^a-z\d]+/gi, '-').replace(/^-/, '')}.json`;
}

function labelOf({ expect: read }: ScreenCase, { type, prompt, options, ...correction }: Correction): Label {
  const hasOptions = options !== undefined && options.length > 0;
  const status = correction.status ?? (type || prompt || hasOptions ? 'waiting_input' : read.status);
  if (status !== 'waiting_input') return { status };
  const inputType = type ?? (hasOptions ? 'choice' : (read.input_type ?? 'text'));
  return {
    ...read,
    status,
    input_type: inputType,
    prompt_contains: prompt ?? read.prompt_contains,
    options: inputType === 'choice' ? [...(hasOptions ? options : (read.options ?? []))] : undefined,
  };
}
