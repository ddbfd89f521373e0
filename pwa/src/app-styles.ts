import { css } from 'lit';

export const appStyles = css`
  :host {
    position: fixed;
    inset: var(--visible-top, 0) 0 auto;
    display: flex;
    box-sizing: border-box;
    height: var(--visible-height, 100%);
    padding: env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left);
  }
  aside { display: flex; flex: none; width: 280px; border-right: 1px solid var(--border); }
  .detail, main { position: relative; display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
  header.row { position: relative; flex: none; gap: 4px; height: 57px; padding: 0 14px 0 4px; border-bottom: 1px solid var(--border); }
  header button.quiet { color: var(--text); font-size: var(--size-l); }
  h1 { font-size: var(--size-l); font-weight: 650; line-height: 22px; }
  h1:focus-visible { outline: none; }
  .count {
    min-width: 22px;
    padding: 0 6px;
    border-radius: 11px;
    background: var(--waiting-fill);
    color: var(--on-waiting);
    font-size: var(--size-s);
    font-weight: 700;
    line-height: 22px;
    text-align: center;
  }
  .middle { justify-items: center; margin: auto; padding: 24px; text-align: center; }
  dialog {
    width: min(304px, 88vw);
    height: 100%;
    max-height: none;
    margin: 0;
    padding: env(safe-area-inset-top) 0 env(safe-area-inset-bottom) env(safe-area-inset-left);
    border: 0;
    background: var(--surface);
    color: inherit;
    box-shadow: var(--shadow);
    animation: slide 0.16s ease-out;
  }
  dialog::backdrop { background: rgb(0 0 0 / 55%); }
  @keyframes slide { from { translate: -100%; } }
  /* A toast takes the lower half of the title bar, so it covers nothing and moves no card. */
  @media (width < 768px) {
    /* WebKit does not restyle for a descendant in :has(), only for a child. */
    header:has(> [showing]) :is(h1, a .count, bk-link-status) { --tap: 26px; translate: 0 -14px; }
  }
  @media (min-width: 768px) {
    header.row { padding: 0 20px; }
  }
`;
