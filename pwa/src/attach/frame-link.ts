/** The relay takes messages of 1 KiB. */
const PIECE_BYTES = 1000;
/** The first byte of a message of ttyd's protocol that holds typed text. */
const INPUT = '0'.charCodeAt(0);

export interface LinkEvents {
  opened(): void;
  closed(reason: string): void;
}

/** Holds the WebSocket of ttyd's page, which has no origin and no network of its own. */
export function linkFrame(
  frame: HTMLIFrameElement,
  address: URL,
  events: LinkEvents,
  signal: AbortSignal,
): void {
  let socket: WebSocket | undefined;

  function connect(): void {
    const toFrame = (data: unknown) => frame.contentWindow?.postMessage(data, '*');
    socket = new WebSocket(address.href.replace(/^http/, 'ws'));
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('message', ({ data }) => toFrame(data), { signal });
    socket.addEventListener('close', ({ reason }) => events.closed(reason || 'The link was lost.'), {
      signal,
    });
    socket.addEventListener('open', () => {
      toFrame('open');
      events.opened();
    });
  }

  function hear({ source, data }: MessageEvent): void {
    if (source !== frame.contentWindow) return;
    if (data === 'ready' && !socket) connect();
    if (!(data instanceof Uint8Array) || socket?.readyState !== WebSocket.OPEN) return;
    for (const piece of piecesOf(data)) socket.send(piece);
  }

  addEventListener('message', hear, { signal });
  signal.addEventListener('abort', () => socket?.close());
}

function* piecesOf(message: Uint8Array): Generator<Uint8Array<ArrayBuffer>> {
  if (message[0] !== INPUT) return yield Uint8Array.from(message);
  for (let start = 1; start < message.length; start += PIECE_BYTES)
    yield Uint8Array.of(INPUT, ...message.subarray(start, start + PIECE_BYTES));
}
