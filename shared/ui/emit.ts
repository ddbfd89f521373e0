type DetailOf<Name extends keyof HTMLElementEventMap> =
  HTMLElementEventMap[Name] extends CustomEvent<infer Detail> ? Detail : never;

/** Sends a typed event to the element's owner. Each element declares its own in `HTMLElementEventMap`. */
export function emit<Name extends keyof HTMLElementEventMap>(
  element: HTMLElement,
  name: Name,
  detail: DetailOf<Name>,
): void {
  element.dispatchEvent(new CustomEvent(name, { detail }));
}
