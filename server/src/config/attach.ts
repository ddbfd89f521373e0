import * as z from 'zod';
import { address, byName, section, text, value } from './fields.ts';
import { expandPath } from './home.ts';

/** Neither part may begin with a dash, which ssh would take for a flag. */
const SSH_ADDRESS = /^(?:ssh:\/\/)?(?:(\w[\w.-]*)@)?(\w[\w.-]*|\[[\da-f:.]+\])(?::(\d{1,5}))?\/?$/i;

export interface SshAddress {
  readonly user?: string;
  readonly host: string;
  readonly port?: number;
}

export interface AttachSettings {
  /** A path, or a name to look for on PATH. */
  readonly ttyd: string;
  readonly ssh: SshAddress | undefined;
  /** The address of a code-server: under `local`, and by source or workspace. */
  readonly ides: ReadonlyMap<string, string>;
}

function readSshAddress(written: string): SshAddress | undefined {
  const [, user, host, digits] = SSH_ADDRESS.exec(written) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  return host === undefined || port === 0 || Number(port) > 65535 ? undefined : { user, host, port };
}

export const attachSchema = section({
  ttyd: text.optional(),
  ssh: value('a host with an optional user and port, such as ada@nuc.lan:2222', readSshAddress).optional(),
  ide: z
    .preprocess(
      (written) => (typeof written === 'string' ? { local: written } : written),
      byName(address("a code-server's address, such as https://code.example.net/")),
    )
    .optional(),
});

export function attachSettings(
  config: z.infer<typeof attachSchema> | undefined,
  home: string,
): AttachSettings {
  const { ttyd = 'ttyd', ssh, ide = {} } = config ?? {};
  return {
    ttyd: ttyd.includes('/') ? expandPath(ttyd, home) : ttyd,
    ssh,
    ides: new Map(Object.entries(ide)),
  };
}
