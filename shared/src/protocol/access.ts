import * as z from 'zod';

export const scopeSchema = z.enum(['read', 'write', 'report']);
export type Scope = z.infer<typeof scopeSchema>;

const deviceName = z.string().trim().min(1).max(100);

export const deviceSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    scope: scopeSchema,
    paired_at: z.string(),
    last_seen_at: z.string().nullable(),
  })
  .meta({ id: 'Device' });
export type Device = z.infer<typeof deviceSchema>;

export const pairingRequestSchema = z.strictObject({
  name: deviceName.optional(),
  scope: scopeSchema.optional().describe('Defaults to write. With report, only /v1 can be used.'),
});
export type PairingRequest = z.infer<typeof pairingRequestSchema>;

export const pairingSchema = z
  .object({ code: z.string(), url: z.string(), expires_at: z.string() })
  .meta({ id: 'Pairing' });
export type Pairing = z.infer<typeof pairingSchema>;

export const redeemRequestSchema = z.strictObject({
  code: z.string().min(1).max(100),
  name: deviceName.optional().describe('Used when the pairing named no device.'),
});
export type RedeemRequest = z.infer<typeof redeemRequestSchema>;

export const redeemedSchema = z.object({ token: z.string(), device: deviceSchema }).meta({ id: 'Redeemed' });
export type Redeemed = z.infer<typeof redeemedSchema>;

export const sessionSchema = z
  .object({
    device: deviceSchema.nullable().describe("Null for the owner's token."),
    scope: scopeSchema,
    read_only: z.boolean().describe('The relay runs with --read-only.'),
    input: z.enum(['all', 'answers_only']),
    logs_keep_ms: z.number().nullable().describe('`logs.keep`, for clients that cache. Null for `none`.'),
    version: z.string(),
  })
  .meta({ id: 'Session' });
export type Session = z.infer<typeof sessionSchema>;

export const ticketSchema = z.object({ ticket: z.string(), expires_at: z.string() }).meta({ id: 'Ticket' });
export type Ticket = z.infer<typeof ticketSchema>;
