/** The one host that a relay needs. Firefox takes no port in a pattern. */
export function permissionFor(base: string): chrome.permissions.Permissions {
  const { protocol, hostname } = new URL(base);
  return { origins: [`${protocol}//${hostname}/*`] };
}
