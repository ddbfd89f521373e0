import { css } from 'lit';

export const popupStyles = css`
  :host { --tap: 38px; display: flex; flex-direction: column; width: 420px; margin: 0 auto; }
  header.row { flex: none; gap: 4px; height: 44px; padding: 0 4px 0 14px; border-bottom: 1px solid var(--border); }
  h1 { margin-right: 8px; font-size: var(--size-m); font-weight: 700; }
  .count {
    min-width: 20px;
    padding: 0 6px;
    border-radius: 10px;
    background: var(--waiting-fill);
    color: var(--on-waiting);
    font-size: var(--size-s);
    line-height: 20px;
    text-align: center;
  }
  .count.old { background: var(--border-strong); color: var(--text); }
  .live::before { content: ''; display: inline-block; width: 7px; height: 7px; margin: 0 6px 1px 0; border-radius: 50%; background: var(--success); }
  nav.actions { flex: none; gap: 0 12px; padding: 6px 14px; border-bottom: 1px solid var(--border); }
  :is(button, .button).small { --tap: 28px; flex: none; gap: 4px; padding: 0 8px; font-size: var(--size-s); font-weight: 400; }

  main {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 8px;
    min-height: 0;
    padding: 8px;
    overflow-y: auto;
    scroll-padding: 8px;
    scrollbar-width: thin;
  }
  /* A popup is as tall as its content, to which a dialog adds nothing. */
  main:has(~ bk-desk-ways) { min-height: 320px; }
  h2.section { margin: 4px 6px -2px; color: var(--secondary); font-size: var(--size-s); }
  aside { flex: none; max-height: 150px; overflow-y: auto; background: var(--raised); }
  button.pointer { width: 100%; min-height: 32px; padding: 0 14px; border: 0; border-radius: 0; font-size: var(--size-s); text-align: start; outline-offset: -2px; }
  .banner { gap: 12px; padding: 6px 8px 6px 14px; line-height: 1.25; }
  .banner :is(button, .button) { flex: none; padding: 0 12px; font-size: var(--size-s); }
  .empty { display: grid; justify-items: center; gap: 6px; padding: 24px 20px 28px; text-align: center; }
  .empty > .icon { color: var(--success); font-size: 26px; stroke-width: 1.4; }
  .empty h2 { font-size: var(--size-l); }
  .empty p { color: var(--secondary); }
  .empty button { margin-top: 8px; }

  .item { --tap: 44px; padding: 4px 12px; border: 1px solid var(--border); border-radius: var(--radius-l); background: var(--surface); outline: none; }
  .item.question { border-color: color-mix(in srgb, var(--waiting-fill) 38%, var(--border)); }
  .item[aria-current] { --key-hints: block; border-color: var(--link); box-shadow: 0 0 0 1px var(--link); }
  bk-question-card { padding: 0 0 4px; border: 0; background: none; }
  .stack.about { gap: 6px; }
  .item.old { border-style: dashed; }
  .summary { overflow-wrap: anywhere; }
  .item button.small { margin-right: -8px; }
  bk-desk-buttons { --tap: 28px; margin-right: -6px; }

  footer { flex: none; padding: 6px 14px; border-top: 1px solid var(--border); font-size: var(--size-s); }
  .lasting { color: var(--lasting); }
  .keys { display: flex; gap: 12px; color: var(--secondary); font-size: var(--size-xs); line-height: 22px; white-space: nowrap; }
  kbd { margin-right: 2px; padding: 0 4px; border: 1px solid var(--border-strong); border-radius: 4px; font: 11px / 16px var(--mono); }
`;
