import * as z from 'zod';

const count = z.number().int().nonnegative();
const size = { cols: count.min(1).max(2000), rows: count.min(1).max(2000) };

export const sessionSchema = z.object({
  /** The proxy. With its start, it names the session. */
  pid: count.min(1),
  startedAt: count,
  cwd: z.string(),
  /** The name of the program that was run. Its arguments may hold a secret, and stay with the proxy. */
  command: z.string(),
  /** Left out when the program has no terminal of Beckon's, and so takes no keys. */
  pty: z.object({ tty: z.string(), pid: count.min(1) }).optional(),
  deskTty: z.string().optional(),
  deskProgram: z.string().optional(),
});
export type Session = z.infer<typeof sessionSchema>;

const exitSchema = z.object({
  /** 128 and the signal's number, for one that a signal ended. */
  exitCode: count,
  /** The user interrupted it, or closed its tab. */
  wasStopped: z.boolean(),
  at: count,
  deskActiveAt: count,
});
export type Exit = z.infer<typeof exitSchema>;

export const partingSchema = z.object({
  session: sessionSchema,
  exit: exitSchema,
  lines: z.array(z.string()),
});
export type Parting = z.infer<typeof partingSchema>;

const statusSchema = z.object({ title: z.string(), command: z.string(), deskActiveAt: count });
export type Status = z.infer<typeof statusSchema>;

/** How the proxy stood when it was asked. Typing is refused once that has changed. */
const standSchema = z.object({
  /** How many bytes of output and of keys from the desk there have been, and how many resizes. */
  output: count,
  keys: count,
  resizes: count,
});
export type Stand = z.infer<typeof standSchema>;

export const proxyMessageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('hello'), session: sessionSchema }),
  /** The output goes on from `offset`. Where some was skipped, `modes` sets the terminal up for it. */
  z.object({ kind: z.literal('from'), offset: count, ...size, modes: z.string() }),
  /** All output up to now has been sent. It comes once a connection. */
  z.object({ kind: z.literal('caught_up') }),
  z.object({ kind: z.literal('resize'), ...size }),
  z.object({ kind: z.literal('status'), status: statusSchema }),
  z.object({
    kind: z.literal('looked'),
    id: count,
    status: statusSchema,
    stand: standSchema,
    bracketsPaste: z.boolean(),
    applicationCursorKeys: z.boolean(),
  }),
  z.object({ kind: z.literal('typed'), id: count, didType: z.boolean() }),
  z.object({ kind: z.literal('exit'), exit: exitSchema }),
]);
export type ProxyMessage = z.infer<typeof proxyMessageSchema>;

export type RelayMessage =
  | { kind: 'follow'; offset: number }
  | { kind: 'look'; id: number }
  | {
      kind: 'type';
      id: number;
      text: string;
      /** Only what is named must be as it was. */
      stand: Partial<Stand>;
      command: string;
      /** By then the relay has given up, and has told the sender that the outcome is unknown. */
      notAfter: number;
    }
  /** The exit is stored. */
  | { kind: 'farewell' };
