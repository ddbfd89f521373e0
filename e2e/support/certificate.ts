import { join } from 'node:path';
import { execa } from 'execa';
import type { World } from './world.ts';

/** A self-signed certificate and its key, in the world's folder. */
export async function selfSigned(world: World, ...names: string[]) {
  const [cert, key] = [join(world.dir, 'cert.pem'), join(world.dir, 'key.pem')];
  const kind = ['-x509', '-nodes', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];
  const subject = ['-subj', '/CN=test', '-addext', `subjectAltName=${names.map((name) => `DNS:${name}`)}`];
  await execa('openssl', ['req', ...kind, ...subject, '-out', cert, '-keyout', key]);
  return { cert, key };
}
