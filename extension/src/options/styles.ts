import { css } from 'lit';

export const optionsStyles = css`
  :host { --tap: 40px; }
  main { max-width: 680px; margin: 0 auto; padding: 32px 20px 48px; }
  h1.row { gap: 12px; font-size: var(--size-xl); }
  h2 { margin: 28px 4px 8px; color: var(--secondary); font-size: var(--size-s); font-weight: 600; }
  .panel { padding: 16px; border: 1px solid var(--border); border-radius: var(--radius-l); background: var(--surface); }
  .panel.list { padding: 0; }
  label { font-weight: 600; }
  form button { align-self: stretch; padding: 0 24px; }
  [role='status'] { overflow-wrap: anywhere; }
  bk-relay-row { padding: 12px 16px; }
  bk-relay-row + bk-relay-row { border-top: 1px solid var(--border); }
`;
