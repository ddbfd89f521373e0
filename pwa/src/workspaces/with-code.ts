import { html } from 'lit';

/** The relay puts a command between backticks, as for a terminal. */
export function withCode(text: string): unknown[] {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}
