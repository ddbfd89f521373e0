import { css } from 'lit';

export const dialogStyles = css`
  /* High on the screen: clear of the keyboard, and of the button that was just tapped. */
  dialog {
    width: min(400px, 100vw - 32px);
    max-height: 84vh;
    margin-top: 12vh;
    padding: 20px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-l);
    background: var(--surface);
    color: inherit;
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }
  dialog::backdrop { background: rgb(0 0 0 / 55%); }
  h2 { font-size: var(--size-l); }
`;
