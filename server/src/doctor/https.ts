import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect, type PeerCertificate } from 'node:tls';
import { isLoopback } from '../access/addresses.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';
import { TIMEOUT_MS } from './public-address.ts';

const RENEWAL_OVERDUE_MS = 14 * 24 * 60 * 60_000;
const RENEW = 'Renew it, and look at why that did not happen by itself.';

export async function checkHttps(url: URL, isOwnTls: boolean): Promise<Verdict[]> {
  if (url.protocol !== 'https:') return [plainHttp(url)];
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const socket = connect({
    host,
    port: Number(url.port || 443),
    servername: isIP(host) ? undefined : host,
    ALPNProtocols: ['h2', 'http/1.1'],
    // Nothing is sent on this connection. It is there to learn why a certificate is refused.
    rejectUnauthorized: false,
  });
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!socket.authorized) return [untrusted(String(socket.authorizationError), host)];
    const verdict = lifetime(socket.getPeerCertificate());
    if (socket.alpnProtocol === 'h2' || isOwnTls) return [verdict];
    const message = 'The proxy offers no HTTP/2, so a browser keeps at most six connections to it.';
    return [verdict, warning(message, 'Switch HTTP/2 on in the proxy, as the ready configurations do.')];
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (!/^(ERR_SSL|EPROTO)/.test(code)) return [skip('The address takes no connection.')];
    return [
      failure(`The TLS handshake failed: ${code}`, `Give the proxy a certificate for ${host} on that port.`),
    ];
  } finally {
    socket.on('error', () => {}).destroy();
  }
}

function plainHttp({ host }: URL): Verdict {
  const exposed = isLoopback(host) ? '' : ' Tokens cross the network readable.';
  return warning(
    `The address is plain HTTP, where a phone cannot start offline or be notified.${exposed}`,
    '`beckon pair` prints the shortest way to HTTPS.',
  );
}

function untrusted(code: string, host: string): Verdict {
  if (code === 'CERT_HAS_EXPIRED') return failure('The certificate has expired.', RENEW);
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return failure(`The certificate is not for ${host}.`, 'Get one for that name, or correct public_url.');
  }
  return failure(
    `The certificate is not trusted: ${code}`,
    'Serve its whole chain. If the authority is your own, install it on each device and name it in NODE_EXTRA_CA_CERTS.',
  );
}

/** Some certificates last only hours, so "soon" also depends on the whole lifetime. */
function lifetime({ valid_from, valid_to }: PeerCertificate): Verdict {
  const end = Date.parse(valid_to);
  const isOverdue = end - Date.now() < Math.min(RENEWAL_OVERDUE_MS, (end - Date.parse(valid_from)) / 6);
  const time = `${new Date(end).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  if (isOverdue) return warning(`The certificate expires soon, at ${time}.`, RENEW);
  return ok(`The certificate is trusted, until ${time}.`);
}
