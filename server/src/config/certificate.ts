import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { readSecretText } from './secret-file.ts';

export interface TlsFiles {
  readonly cert: string;
  readonly key: string;
}

export interface Certificate {
  /** In PEM. */
  readonly cert: string;
  readonly key: string;
  /** The host names and addresses that it is for, wildcards aside. */
  readonly names: readonly string[];
  readonly expiresAt: number;
}

/** Throws, with the cause, unless the two files are a certificate and its key. */
export function readCertificate(files: TlsFiles): Certificate {
  const cert = read(files.cert, 'certificate (tls_cert)');
  const key = read(files.key, 'key (tls_key)');
  const parsed = parseCertificate(cert, files.cert);
  if (!parsed.checkPrivateKey(parseKey(key, files.key))) {
    throw new Error(`The TLS key ${files.key} is not that of the first certificate in ${files.cert}.`);
  }
  const entries = (parsed.subjectAltName ?? '').split(', ');
  const names = entries.flatMap((entry) => /^(?:DNS|IP Address):([\w.:-]+)$/.exec(entry)?.[1] ?? []);
  return { cert, key, names, expiresAt: Date.parse(parsed.validTo) };
}

function read(path: string, what: string): string {
  try {
    return readSecretText(path);
  } catch (error) {
    throw new Error(`Cannot read the TLS ${what}: ${(error as Error).message}`);
  }
}

function parseCertificate(pem: string, path: string): X509Certificate {
  try {
    return new X509Certificate(pem);
  } catch {
    throw new Error(
      `${path} holds no certificate in PEM form, which starts with "-----BEGIN CERTIFICATE-----".`,
    );
  }
}

function parseKey(pem: string, path: string): KeyObject {
  if (pem.includes('ENCRYPTED'))
    throw new Error(`The TLS key ${path} has a passphrase. Beckon needs one without.`);
  try {
    return createPrivateKey(pem);
  } catch {
    throw new Error(`${path} holds no private key in PEM form.`);
  }
}
