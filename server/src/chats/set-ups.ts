import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type ChatService, chatServiceSchema } from '@beckon/shared/protocol/chats';
import * as z from 'zod';
import { writePrivateFile } from '../config/home.ts';

const setUpSchema = z.object({
  tokens: z.object({ token: z.string(), app_token: z.string().optional() }).optional(),
  /** The chat that sent the code, to the bot with this id, and the user who did. */
  link: z.object({ bot: z.string(), chat: z.string(), user: z.string(), name: z.string() }).optional(),
});
export type SetUp = z.infer<typeof setUpSchema>;

const fileSchema = z.partialRecord(chatServiceSchema, setUpSchema);

export function setUpsPath(home: string): string {
  return join(home, 'chats.json');
}

/** What the guided set-up was given. It holds tokens, so it is a private file and not in the database. */
export class SetUps {
  readonly #path: string;
  #all: z.infer<typeof fileSchema> = {};

  constructor(home: string, warn: (message: string) => void) {
    this.#path = setUpsPath(home);
    try {
      if (existsSync(this.#path)) this.#all = readSetUps(home);
    } catch (error) {
      warn((error as Error).message);
    }
  }

  get(service: ChatService): SetUp {
    return this.#all[service] ?? {};
  }

  set(service: ChatService, setUp: SetUp | undefined): void {
    const all = { ...this.#all, [service]: setUp };
    if (Object.values(all).some(Boolean)) writePrivateFile(this.#path, `${JSON.stringify(all, null, 2)}\n`);
    else rmSync(this.#path, { force: true });
    this.#all = all;
  }
}

export function readSetUps(home: string): z.infer<typeof fileSchema> {
  try {
    return fileSchema.parse(JSON.parse(readFileSync(setUpsPath(home), 'utf8')));
  } catch {
    // The parser's own message would quote the file.
    throw new Error(
      'chats.json in the state folder cannot be read, so the chats that were set up in Settings are off.',
    );
  }
}
