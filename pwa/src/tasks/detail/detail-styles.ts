import { css } from 'lit';

export const detailStyles = css`
  .scroll { display: flex; flex-direction: column; }
  .column { flex: none; gap: 8px; }
  h2.section { margin: 14px 4px 0; }
  .column, .head { width: 100%; max-width: 960px; }
  .head { display: grid; flex: none; grid-template-columns: minmax(0, 1fr); gap: 6px; margin: 0 auto; padding: 10px 12px 0; }
  .head h2 {
    display: -webkit-box;
    overflow: hidden;
    font-size: var(--size-l);
    font-weight: 600;
    line-height: 1.3;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  .head .row { flex-wrap: wrap; gap: 4px 10px; }
  .head .phases { margin-left: auto; }
  .top { flex: none; border-bottom: 1px solid var(--border); }
  .tabs { display: flex; margin: 0 0 -1px; overflow-x: auto; scrollbar-width: none; }
  .tabs button {
    flex: none;
    padding: 0 12px;
    border-width: 0 0 2px;
    border-color: transparent;
    border-radius: 0;
    background: none;
    color: var(--secondary);
    outline-offset: -2px;
  }
  .tabs button[aria-pressed='true'] { border-color: var(--accent); color: var(--text); }
  bk-task-live:not([full]), bk-task-phases, bk-task-decision { flex: none; }
  bk-task-live[full] { width: 100%; max-width: 960px; margin: 0 auto; }
  .message { max-height: 30vh; overflow-y: auto; }
  .problem:not(.kept) { border-color: var(--error); }
  .problem > :is(button, .button) { margin-top: 8px; }
  .problem details { margin-bottom: -8px; }
  .problem details[open] { margin-bottom: 0; }
  .fold { padding: 0 14px; }
  .fold[open] { padding-bottom: 12px; }
  .subject { color: var(--text); font-weight: 400; }
  .document { line-height: 1.55; overflow-wrap: anywhere; }
  dl { display: grid; grid-template-columns: auto minmax(0, 1fr); align-items: baseline; gap: 6px 16px; overflow-wrap: anywhere; }
  dl code { padding: 0; background: none; }
  @media (min-width: 768px) {
    .head { padding: 16px 24px 0; }
  }
`;
