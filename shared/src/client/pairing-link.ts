export interface PairingLink {
  /** The app's address, with a closing slash. */
  readonly base: string;
  readonly code: string;
}

const EXAMPLE = 'https://nuc.example.net/#pair=ABCD-2345';

/** Finds the link in what was pasted, which may be the whole line that a terminal printed. */
export function parsePairingLink(pasted: string): PairingLink {
  const address = /https?:\/\/[^\s<>"']+/i.exec(pasted)?.[0];
  if (!address || !URL.canParse(address)) throw new Error(`Paste the whole link. It looks like ${EXAMPLE}`);
  const url = new URL(address);
  const code = /^#pair=([\w-]+)/.exec(url.hash)?.[1];
  if (!code) throw new Error(`That address has no pairing code. The link looks like ${EXAMPLE}`);
  // The browser would take a star for "any host" when asked for permission.
  if (/\*|%2a/i.test(url.hostname)) throw new Error(`“${url.hostname}” is not the name of a host.`);
  const path = url.pathname.replace(/index\.html$/, '').replace(/\/?$/, '/');
  return { base: url.origin + path, code };
}
