import * as z from 'zod';
import { openRequestSchema } from './desk.ts';

const subject = {
  pane: z.string().min(1).max(200).optional().describe('A `uid` or a `pane_id`.'),
  task: z.string().min(1).max(200).optional(),
  workspace: z.string().min(1).max(200).optional(),
};

function namesOne({ pane, task, workspace }: AttachSubject): boolean {
  return [pane, task, workspace].filter(Boolean).length === 1;
}

const ONE_SUBJECT = 'expected one of pane, task and workspace';

export interface AttachSubject {
  readonly pane?: string;
  readonly task?: string;
  readonly workspace?: string;
}

export const attachRequestSchema = z.strictObject(subject).refine(namesOne, ONE_SUBJECT);

export const waysQuerySchema = z
  .object({ ...subject, host: openRequestSchema.shape.host })
  .refine(namesOne, ONE_SUBJECT);

export const waysSchema = z
  .object({
    terminal: z
      .object({ problem: z.string().nullable().describe('Why it cannot be opened, and what to do.') })
      .nullable()
      .describe('Null where no tmux pane is open.'),
    ssh: z
      .object({
        url: z.string().describe("An ssh:// link to the relay's machine."),
        line: z.string().describe('What to run there.'),
        command: z.string().describe('Both in one, for a shell on another machine.'),
      })
      .nullable(),
    ide: z
      .object({
        folder: z.string(),
        url: z.string().nullable().describe('Null until a code-server is configured.'),
        setting: z.string().describe('The key in config.yaml that names it.'),
      })
      .nullable(),
    absence: z.string().nullable().describe('Why `terminal` is null.'),
  })
  .meta({ id: 'AttachWays' });
export type Ways = z.infer<typeof waysSchema>;

export const attachmentSchema = z
  .object({
    page: z.string().describe("ttyd's page, for a frame of the app. Relative, with a one-use ticket."),
    socket: z.string().describe("A WebSocket that speaks ttyd's protocol. Relative, with a one-use ticket."),
    expires_at: z.string(),
  })
  .meta({ id: 'Attachment' });
export type Attachment = z.infer<typeof attachmentSchema>;
