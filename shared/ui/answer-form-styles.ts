import { css } from 'lit';

export const answerFormStyles = css`
  :host, .options { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
  .letters { grid-template-columns: repeat(auto-fill, minmax(72px, 1fr)); }
  .words { grid-template-columns: repeat(auto-fill, minmax(148px, 1fr)); }
  :is(.letters, .words) button.option { flex-direction: column; justify-content: center; gap: 0; padding-inline: 4px; text-align: center; }
  :is(.letters, .words) button .grow { flex: none; }
  .letters label.option { gap: 6px; padding-inline: 10px; }
  @media (width < 768px) { .long { font-size: var(--size-s); line-height: 1.3; } }
  .line { display: flex; gap: 8px; }
  .option { justify-content: start; gap: 12px; min-height: 46px; padding: 9px 14px; text-align: start; overflow-wrap: anywhere; }
  .option > .icon, .square { color: var(--secondary); }
  .instead { flex: none; padding: 0 10px; font-size: var(--size-s); }
  .about { display: block; font-size: var(--size-s); font-weight: 400; }
  .option:not(.primary) .about { color: var(--secondary); }
  :is(button, .button).refuses { border-color: color-mix(in srgb, var(--error) 45%, transparent); background: none; color: var(--error); }
  :is(button, .button).lasting { border: 1px dashed var(--lasting); background: none; }
  .tag { display: flex; flex: none; align-items: center; gap: 4px; color: var(--lasting); font-size: var(--size-xs); }
  /* Shown where digits answer: see card-keys.ts. */
  [data-key]::before {
    content: attr(data-key) / '';
    display: var(--key-hints, none);
    flex: none;
    min-width: 18px;
    border: 1px solid;
    border-radius: 4px;
    font: 11px / 16px var(--mono);
    text-align: center;
    opacity: 0.75;
  }
  label:has(:checked) { border-color: var(--waiting); }
  label:has(:disabled) { opacity: 0.5; cursor: default; }
`;
