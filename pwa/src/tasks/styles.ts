import { css } from 'lit';

/** The state, the phases and the card of a task, and the fields of its forms. */
export const taskStyles = css`
  :host {
    --brainstorm: var(--lasting);
    --plan: color-mix(in srgb, #4338ca var(--light-share), #a5b4fc);
    --execute: var(--accent);
    --review: var(--link);
  }
  .state {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 5px;
    color: var(--secondary);
    font-size: var(--size-s);
    font-weight: 600;
    line-height: 22px;
  }
  .state.waiting { padding: 0 9px 0 6px; border-radius: 11px; background: var(--waiting-fill); color: var(--on-waiting); }
  .state.working { color: var(--accent); }
  .state.good { color: var(--success); }
  .state.bad { color: var(--error); }

  .phases { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 4px; color: var(--secondary); font-size: var(--size-xs); }
  .phases li { display: flex; align-items: center; gap: 4px; margin: 0; }
  .phases li + li::before { content: ''; width: 8px; border-top: 1px solid var(--border-strong); }
  .phases i { width: 8px; height: 8px; border: 1.5px solid var(--field-border); border-radius: 50%; }
  .phases :is(.past, .now) i { border-color: var(--phase); }
  .phases .past i { background: var(--phase); }
  .phases .now { color: var(--phase); font-weight: 650; }
  .brainstorm { --phase: var(--brainstorm); }
  .plan { --phase: var(--plan); }
  .execute { --phase: var(--execute); }
  .review { --phase: var(--review); }

  a.card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 12px 14px;
    border-radius: var(--radius-l);
    color: inherit;
    text-decoration: none;
  }
  .card .message {
    display: -webkit-box;
    overflow: hidden;
    font-weight: 550;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  .card .facts { flex-wrap: wrap; justify-content: space-between; gap: 2px 12px; }
  bk-age, .id, .counts { flex: none; white-space: nowrap; }
  .counts { font-size: var(--size-xs); }
  @media (hover: hover) { a.card:hover { background: var(--raised); } }

  label.field, fieldset { display: grid; align-content: start; gap: 4px; min-width: 0; margin: 0; padding: 0; border: 0; }
  label.field > span:first-child, legend { padding: 0; font-size: var(--size-s); font-weight: 600; }
  label.check { display: flex; align-items: center; gap: 10px; min-height: var(--tap); cursor: pointer; }
  textarea { display: block; max-height: 40vh; resize: vertical; field-sizing: content; }
  textarea.long { min-height: 110px; }
  summary { padding: 11px 0; color: var(--secondary); font-size: var(--size-s); font-weight: 600; line-height: 22px; cursor: pointer; }
  pre.inset { max-height: 50vh; overflow-y: auto; font-size: var(--size-xs); }
  .plain { white-space: pre-wrap; overflow-wrap: anywhere; }
`;
