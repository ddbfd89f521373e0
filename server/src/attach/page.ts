import { createHash } from 'node:crypto';

export interface Page {
  readonly html: string;
  readonly policy: string;
}

/**
 * Runs before ttyd's own script. The page has no origin and no network, so the app holds the WebSocket for it,
 * and the two pass its messages between them.
 */
const SOCKET_THROUGH_PARENT = `
window.fetch = async () => new Response('{"token":""}');
window.WebSocket = class extends EventTarget {
  static OPEN = 1;
  readyState = 0;
  constructor() {
    super();
    addEventListener('message', ({ source, data }) => {
      if (source !== parent) return;
      if (data === 'open') this.readyState = 1;
      this.dispatchEvent(data === 'open' ? new Event('open') : new MessageEvent('message', { data }));
    });
    parent.postMessage('ready', '*');
  }
  send(bytes) {
    parent.postMessage(bytes, '*');
  }
};
`;

/** ttyd's page runs on the relay's address, where it must not find the app's token. */
export function confine(ttydPage: string): Page {
  const html = ttydPage.replace('<head>', () => `<head><script>${SOCKET_THROUGH_PARENT}</script>`);
  const hashes = [...html.matchAll(/<script[^>]*>(.*?)<\/script>/gs)].map(
    ([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  const policy = [
    'sandbox allow-scripts',
    "default-src 'none'",
    `script-src ${hashes.join(' ')}`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
  ];
  return { html, policy: policy.join('; ') };
}
