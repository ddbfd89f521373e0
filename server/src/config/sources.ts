import { basename } from 'node:path';
import * as z from 'zod';
import { section, text, value } from './fields.ts';

const RESERVED_SOURCE_NAMES = ['local', 'terminal', 'gateway', 'demo'];

export const sourceNameSchema = value('a name of letters, digits, "-" and "_"', (name) =>
  /^[\w-]{1,40}$/.test(name) ? name : undefined,
).refine((name) => !RESERVED_SOURCE_NAMES.includes(name), {
  error: (issue) =>
    `the name "${issue.input}" is reserved, as are all of: ${RESERVED_SOURCE_NAMES.join(', ')}`,
});

/** No shell reads it, so a line is split at its spaces only if it holds nothing that a shell would. */
function command(example: string) {
  const error = `expected a command as a list of words, such as ${example}`;
  return z.preprocess(
    (input) =>
      typeof input === 'string' && !/["'\\$`|&;<>,]/.test(input) ? input.trim().split(/\s+/) : input,
    z.array(text, { error }).min(1, { error }),
  );
}

function asksForTerminal(exec: readonly string[]): boolean {
  const execAt = basename(exec[0] ?? '') === 'ssh' ? 0 : exec.indexOf('exec');
  return execAt >= 0 && exec.slice(execAt).some((word) => /^(-it|-ti|-tt?|--tty)$/.test(word));
}

const execSchema = command('[ssh, lab]')
  .refine((exec) => !asksForTerminal(exec), 'leave out -t: a terminal would garble what Beckon sends')
  .refine(
    (exec) => !exec.some((word) => basename(word) === 'kubectl') || exec.includes('--'),
    'end it with "--", which kubectl needs before a command',
  );

const fields = section({
  name: sourceNameSchema,
  socket: text.optional(),
  exec: execSchema.optional(),
  label: value('a label, such as beckon or team=web', (label) =>
    /^[^\s=-][^\s=]*(=.*)?$/.test(label) ? label : undefined,
  ).optional(),
  engine: command('[podman]').optional(),
  user: value('the name or number of a user', (user) =>
    /^\w[\w.:-]*$/.test(user) ? user : undefined,
  ).optional(),
});

export const sourceSchema = fields.superRefine(({ name, socket, exec, label, engine, user }, context) => {
  const refuse = (key: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  const isRemote = exec !== undefined || label !== undefined;
  if (!isRemote && socket === undefined)
    refuse('socket', "expected the path of the tmux server's socket, or else exec or label");
  if (label !== undefined && name === 'ws') refuse('name', 'the sources named ws.… are the workspaces');
  if (exec !== undefined && label !== undefined) refuse('label', 'give either exec or label');
  if (isRemote && socket !== undefined && !socket.startsWith('/'))
    refuse('socket', 'expected a path that starts with /, since it is one on the far side');
  if (label === undefined && (engine ?? user) !== undefined)
    refuse(engine ? 'engine' : 'user', 'it goes with label. With exec, write it into the command');
});
