import { statSync } from 'node:fs';
import type { Server } from 'node:https';
import { readCertificate, type TlsFiles } from '../config/certificate.ts';

/** Takes up a renewed certificate at the next connection. Until both files fit again, the old one stays in use. */
export function followRenewals(server: Server, files: TlsFiles, warn: (message: string) => void): void {
  let version = versionOf(files);
  server.prependListener('connection', () => {
    const before = version;
    version = versionOf(files);
    if (version === before) return;
    try {
      const { cert, key } = readCertificate(files);
      server.setSecureContext({ cert, key });
    } catch (error) {
      warn(`The old certificate stays in use. ${(error as Error).message}`);
    }
  });
}

function versionOf({ cert, key }: TlsFiles): string {
  try {
    return [cert, key].map((path) => statSync(path).ctimeMs).join();
  } catch (error) {
    return (error as Error).message;
  }
}
