import { css } from 'lit';

export const cardStyles = css`
  :host { display: block; flex: none; }
  section.stack { gap: 12px; }
  section.error { border-color: var(--error); }
  h2 { font-size: var(--size-l); }
  .status { flex: none; gap: 6px; color: var(--secondary); font-size: var(--size-s); font-weight: 600; }
  .running .status { color: var(--success); }
  .error .status { color: var(--error); }
  .status.busy { color: var(--accent); }
  .status.busy .icon { animation: turn 1.6s linear infinite; }
  @keyframes turn { to { rotate: 1turn; } }
  .problem, .alert, .outdated { font-size: var(--size-s); overflow-wrap: anywhere; }
  .problem { white-space: pre-wrap; }
  .alert, .outdated { align-items: start; }
  time { white-space: nowrap; }
  .progress, pre { color: var(--secondary); font-family: var(--mono); font-size: var(--size-xs); }
  pre { max-height: 40vh; overflow-y: auto; }
  details { margin: -12px 0; }
  details[open] { margin-bottom: 0; }
  summary { padding: 13px 0; font-size: var(--size-s); cursor: pointer; }
  .gauges { display: grid; grid-template-columns: 1.3fr 1fr 1fr; gap: 12px; }
  .figure { font-size: var(--size-s); font-variant-numeric: tabular-nums; white-space: nowrap; }
  meter {
    --fill: var(--success);
    display: block;
    width: 100%;
    height: 6px;
    margin-top: 6px;
    border-radius: 3px;
    background: var(--border-strong);
    overflow: hidden;
    appearance: none;
  }
  meter.high { --fill: var(--waiting); }
  meter::-webkit-meter-inner-element { display: block; }
  meter::-webkit-meter-bar { height: 6px; border: 0; border-radius: 0; background: none; }
  meter::-webkit-meter-optimum-value { background: var(--fill); }
  meter::-moz-meter-bar { background: var(--fill); }
  .agents { border-block: 1px solid var(--border); }
  .agents li + li { border-top: 1px solid var(--border); }
  .agents a { min-height: var(--tap); color: inherit; text-decoration: none; }
  .agents a > .icon { color: var(--secondary); }
  dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 4px 16px; font-size: var(--size-s); overflow-wrap: anywhere; }
  dd details { margin: 0; }
  dd summary { margin: -3px 0; padding: 3px 0; }
  dt { color: var(--secondary); }
  .actions button { gap: 6px; padding: 0 14px; }
  .actions .quiet { margin-right: -8px; }
`;
