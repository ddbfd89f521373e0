/** Safari's push service, on iOS and macOS. */
export function isApple({ endpoint }: { endpoint: string }): boolean {
  return new URL(endpoint).hostname.endsWith('.push.apple.com');
}
