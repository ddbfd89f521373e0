import { css } from 'lit';

export const tileStyles = css`
  :host { display: grid; grid-template-columns: minmax(0, 1fr); min-height: 250px; scroll-margin: 14px; }
  :host([large]) { min-height: 512px; }
  :host([armed]) { --key-hints: block; }
  article {
    position: relative;
    display: flex;
    flex-direction: column;
    overflow: clip;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
  }
  article.waiting { border-color: var(--waiting-fill); }
  article.maybe { border-color: var(--waiting); border-style: dashed; }
  article.done:not(.muted) { border-color: color-mix(in srgb, var(--success) 60%, var(--border)); }
  article:is(.error, .detached) { border-color: var(--error); }
  article:focus-visible { outline: none; }
  :host([selected]) article { outline: 2px solid var(--link); outline-offset: 2px; }

  header { padding: 4px 4px 6px 10px; }
  header a { color: var(--secondary); line-height: var(--tap); text-decoration: none; outline-offset: -2px; }
  header a:hover strong { text-decoration: underline; }
  header strong { color: var(--text); font-weight: 650; }
  header .note { margin: -4px 6px 0 30px; font-size: var(--size-xs); }
  header bk-desk-buttons { margin: -5px -6px -5px -4px; }
  .state { flex: none; }
  .waiting .state { color: var(--waiting); }
  .done .state { color: var(--success); }
  :is(.error, .detached) .state { color: var(--error); }
  .tools { display: flex; font-size: var(--size-s); }
  .tools button { outline-offset: -2px; }

  bk-tile-screen { flex: 1; min-height: 72px; }
  /* The end of a free agent's screen is its composer. Its work lies above that. */
  bk-tile-screen:has(~ bk-message-bar) { min-height: 162px; }
  :host([large]) bk-tile-screen { font-size: 12.5px; }
  /* Colour is for what is live and wanted. */
  :host([link='offline']) bk-tile-screen, :host([link='login']) bk-tile-screen, :is(.muted, .closed, .detached, .away) bk-tile-screen { filter: grayscale(1); }
  .part { flex: none; padding: 8px 10px; }
  .part:has(> bk-question-card) { padding: 2px 10px 10px; }
  bk-question-card { max-height: 70vh; }
  bk-message-bar.part { padding-top: 6px; }
  .summary { display: -webkit-box; flex: none; margin: 0 10px 8px; overflow: hidden; font-size: var(--size-s); overflow-wrap: anywhere; }
  .summary { -webkit-box-orient: vertical; -webkit-line-clamp: 3; }
  .actions { gap: 4px; font-size: var(--size-s); }

  /* It lies over the screen, so that it moves no button. */
  .hint { position: absolute; inset: auto 0 0; background: var(--link); color: var(--background); font-size: var(--size-s); font-weight: 600; }
  .hint { line-height: 28px; text-align: center; pointer-events: none; }
  @media (pointer: fine) {
    header, .actions { --tap: 30px; }
  }
`;
