/** The kinds that all four agents' models take, each by how its file starts and ends, in hexadecimal. */
const TYPES = {
  png: { start: /^89504e470d0a1a0a0000000d49484452/, end: /49454e44ae426082$/ },
  // Phones append data of their own to a JPEG.
  jpg: { start: /^ffd8ff/, end: /./ },
  webp: { start: /^52494646.{8}57454250565038/, end: /./ },
};

const SHORTEST_BYTES = 26;

/** The extension for these bytes, whatever their sender calls them. */
export function pictureType(bytes: Buffer): string | undefined {
  if (bytes.length < SHORTEST_BYTES) return undefined;
  const [first, last] = [bytes.subarray(0, 16).toString('hex'), bytes.subarray(-8).toString('hex')];
  return Object.entries(TYPES).find(([, { start, end }]) => start.test(first) && end.test(last))?.[0];
}
