import * as z from 'zod';

export type DeskTarget = 'terminal' | 'editor';

export const openRequestSchema = z.strictObject({
  host: z
    .string()
    .max(253)
    .regex(/^(\w[\w.-]*|\[[\da-f:.]+\])$/i, 'expected the name or the address of a host, without a port')
    .optional()
    .describe("What the caller calls the relay's machine. Left out by a caller on that machine."),
});
export type OpenRequest = z.infer<typeof openRequestSchema>;

export const openedSchema = z
  .object({
    opened: z.boolean(),
    message: z.string().describe('What was opened, or why nothing was.'),
    links: z.array(z.object({ label: z.string(), url: z.string() })).optional(),
    command: z.string().optional().describe('A shell command that does it by hand.'),
  })
  .meta({ id: 'Opened' });
export type Opened = z.infer<typeof openedSchema>;

export const editorWindowSchema = z.object({
  machine: z.string().max(253).describe('The host name of the machine on which its terminals run.'),
  program: z.string().min(1).max(100).describe("The editor's name."),
  terminals: z
    .string()
    .regex(/^(\d{1,10}(,\d{1,10}){0,199})?$/, 'expected at most 200 process ids, with commas between them')
    .describe("The process ids of its terminals' shells, with commas between them."),
});
export type EditorWindow = z.infer<typeof editorWindowSchema>;

export const focusSchema = z.object({ pid: z.number().describe('The shell whose terminal is to be shown.') });
export type Focus = z.infer<typeof focusSchema>;
