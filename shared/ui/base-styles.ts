import { css } from 'lit';

/** What every element starts from: type, buttons, fields and a few small layouts. */
export const baseStyles = css`
  :host { display: block; }
  *, *::before, *::after { box-sizing: border-box; }
  :host([hidden]), [hidden] { display: none !important; }
  h1, h2, h3, p, ul, ol, dl, dd, pre { margin: 0; padding: 0; }
  ul, ol { list-style: none; }
  a { color: var(--link); }
  code, pre { font-family: var(--mono); font-size: var(--size-s); }
  :focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
  .icon { flex: none; width: 1.25em; height: 1.25em; }

  button, .button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    min-height: var(--tap);
    padding: 0 16px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--raised);
    color: var(--text);
    font: inherit;
    font-weight: 550;
    text-decoration: none;
    cursor: pointer;
    touch-action: manipulation;
  }
  button:disabled { opacity: 0.5; cursor: default; }
  :is(button, .button):active:not(:disabled) { filter: brightness(0.9); }
  :is(button, .button).primary { border-color: transparent; background: var(--waiting-fill); color: var(--on-waiting); }
  button.primary:disabled { border-color: var(--border-strong); background: var(--raised); color: var(--text); }
  :is(button, .button).quiet { padding: 0 12px; border-color: transparent; background: none; color: var(--secondary); }
  :is(button, .button).square { flex: none; width: var(--tap); padding: 0; }
  :is(button, .button).danger { color: var(--error); }
  button.quiet:is([aria-pressed='true'], [aria-expanded='true']) { background: var(--raised); color: var(--text); }
  @media (hover: hover) {
    :is(button, .button):hover:not(:disabled, .quiet) { border-color: var(--field-border); }
    :is(button, .button).quiet:hover:not(:disabled) { background: var(--raised); color: var(--text); }
  }

  input:not([type='checkbox'], [type='radio']), textarea, select {
    width: 100%;
    min-width: 0;
    min-height: var(--tap);
    padding: 10px 12px;
    border: 1px solid var(--field-border);
    border-radius: var(--radius);
    background: var(--background);
    color: var(--text);
    /* Below 16 px, iOS zooms the page on focus. */
    font: max(1rem, 16px) / 22px var(--font);
    outline-offset: -1px;
  }
  /* The browser's own chevron takes no padding. Forced colours drop a drawn one. */
  @media (forced-colors: none) {
    select {
      padding-right: 26px;
      background-image: linear-gradient(45deg, transparent 45%, currentcolor 55%), linear-gradient(-45deg, transparent 45%, currentcolor 55%);
      background-position: right 15px center, right 10px center;
      background-repeat: no-repeat;
      background-size: 5px 5px;
      text-overflow: ellipsis;
      appearance: none;
    }
  }
  input:is([type='checkbox'], [type='radio']) { flex: none; width: 20px; height: 20px; margin: 0; accent-color: var(--waiting-fill); }
  ::placeholder { color: var(--secondary); opacity: 1; }

  .row { display: flex; align-items: center; gap: 8px; }
  .actions { display: flex; flex-wrap: wrap; gap: 8px; }
  .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
  .grow { flex: 1; min-width: 0; }
  .clip { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .note { color: var(--secondary); font-size: var(--size-s); overflow-wrap: anywhere; }
  .good { color: var(--success); }
  .warn { color: var(--waiting); }
  .bad { color: var(--error); }
  .inset {
    padding: 10px 12px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--background);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
  @media (prefers-reduced-motion: reduce) {
    *, *::before, *::after { animation: none !important; transition: none !important; }
  }
`;
