import { css } from 'lit';

export const conversationStyles = css`
  :host { position: relative; min-height: 0; line-height: 1.55; }
  /* Safari has no scroll anchoring, so the element does its own everywhere. */
  .scroll { position: absolute; inset: 0; overflow: hidden auto; overflow-anchor: none; overscroll-behavior: contain; outline-offset: -2px; }
  .column { max-width: 800px; padding: 2px 12px 16px; }
  .entry { position: relative; margin-top: 14px; overflow-wrap: anywhere; }
  .plain { white-space: pre-wrap; }
  ::highlight(sought) { background: var(--waiting-fill); color: var(--on-waiting); }

  .user { display: flex; flex-direction: column; align-items: flex-end; gap: 2px; margin-top: 22px; }
  .bubble { max-width: 88%; padding: 9px 14px; border-radius: 18px 18px 4px; background: color-mix(in srgb, var(--link) 15%, var(--background)); }
  time { padding: 0 4px; color: var(--secondary); font-size: var(--size-xs); }
  .user + .entry:not(.user) { margin-top: 10px; }
  .assistant { padding: 0 2px; }
  .notice { display: flex; align-items: center; gap: 12px; color: var(--secondary); font-size: var(--size-s); }
  .notice::before, .notice::after { content: ''; flex: 1; border-top: 1px solid var(--border); }
  .error {
    display: flex;
    gap: 8px;
    padding: 10px 12px;
    border: 1px solid color-mix(in srgb, var(--error) 45%, transparent);
    border-radius: var(--radius);
    color: var(--error);
    font-size: var(--size-s);
  }
  .error .icon { margin-top: 2px; }

  /* Calls in a row share one frame. */
  .tool { border: 1px solid var(--border); border-radius: var(--radius); background: var(--surface); }
  .tool + .tool { margin-top: -1px; border-start-start-radius: 0; border-start-end-radius: 0; }
  .tool:has(+ .tool) { border-end-start-radius: 0; border-end-end-radius: 0; }
  button.fold {
    display: flex;
    width: 100%;
    padding: 0 8px 0 12px;
    border: 0;
    background: none;
    font-size: var(--size-s);
    font-weight: 400;
    text-align: start;
    outline-offset: -2px;
  }
  .fold > .icon { color: var(--secondary); transition: rotate 0.15s; }
  .fold[aria-expanded='true'] > .icon { rotate: 90deg; }
  .state { display: flex; }
  .state.done { color: var(--success); }
  .state.failed { color: var(--error); }
  .state.pending { color: var(--accent); }
  .name { flex: none; max-width: 55%; font-weight: 600; }
  .subject { color: var(--secondary); }
  .subject:is(.command, .diff), .fold :is(.good, .bad) { font-family: var(--mono); font-size: var(--size-xs); }
  .fold :is(.good, .bad) { flex: none; }
  .unfolded { gap: 8px; padding: 0 8px 8px; }
  .unfolded > :is(.note, .markdown) { padding: 0 4px; }
  .unfolded .code { background: var(--background); }
  .thinking { color: var(--secondary); font-size: var(--size-s); }
  .entry.thinking, .thinking + .entry:not(.user) { margin-top: 0; }
  .thinking button.fold { width: auto; padding: 0 2px; color: inherit; }
  .thinking .unfolded { margin-bottom: 12px; padding: 0 0 0 8px; border-left: 2px solid var(--border-strong); }

  .activity { margin-top: 14px; padding: 0 2px; }
  .activity .icon { color: var(--accent); }
  .edge { display: flex; justify-content: center; width: 100%; margin-top: 10px; font-size: var(--size-s); }
  .empty { display: grid; justify-items: center; gap: 10px; padding: 44px 20px; text-align: center; }
  .empty h2 { font-size: var(--size-l); }
  .empty p { max-width: 44ch; color: var(--secondary); }
  .latest { position: absolute; right: 16px; bottom: 12px; border-radius: 22px; box-shadow: var(--shadow); }
  @media (min-width: 768px) {
    .column { padding-inline: 20px; }
  }
`;

export const markdownStyles = css`
  :is(.markdown, blockquote) > * + *, li > :is(p, .code, .table) + *, li > .code { margin-top: 10px; }
  .markdown > * + h2 { margin-top: 18px; }
  .markdown h2 { font-size: 1em; font-weight: 650; line-height: 1.3; }
  .markdown h2:is(.depth-1, .depth-2) { font-size: var(--size-l); }
  strong { font-weight: 650; }
  .markdown :is(ul, ol) { padding-left: 1.6em; list-style: revert; }
  li + li, li > :is(ul, ol) { margin-top: 4px; }
  ::marker { color: var(--secondary); }
  li.task { list-style: none; }
  .tick {
    display: inline-grid;
    place-content: center;
    width: 1.05em;
    height: 1.05em;
    margin: 0 0.45em 0 -1.5em;
    border: 1px solid var(--field-border);
    border-radius: 4px;
    color: var(--success);
    vertical-align: -0.15em;
  }
  .tick:not([aria-label='To do']) { vertical-align: baseline; }
  blockquote { margin: 0; padding-left: 12px; border-left: 3px solid var(--border-strong); color: var(--secondary); }
  hr { margin-bottom: 0; border: 0; border-top: 1px solid var(--border-strong); }
  code { padding: 1px 5px; border-radius: 5px; background: var(--raised); font-size: 0.87em; }
  .table { overflow-x: auto; overflow-wrap: normal; }
  table { border-collapse: collapse; font-size: var(--size-s); }
  th, td { padding: 6px 12px; border: 1px solid var(--border-strong); text-align: start; }
  th { background: var(--surface); }
  :is(th, td).right { text-align: end; }
  :is(th, td).center { text-align: center; }

  .code { overflow: hidden; border: 1px solid var(--border); border-radius: var(--radius); background: var(--surface); }
  .code > .row { height: 34px; padding-left: 12px; border-bottom: 1px solid var(--border); color: var(--secondary); font-size: var(--size-xs); }
  .code button { gap: 6px; outline-offset: -6px; }
  .code button.quiet:hover:not(:disabled) { background: none; }
  pre { padding: 10px 12px; font-size: var(--size-xs); line-height: 1.6; white-space: pre-wrap; tab-size: 4; }
  pre.diff { padding: 6px 0; }
  /* The hanging indent tells a wrapped line from a new one. */
  .line { display: block; padding: 0 12px 0 calc(12px + 2ch); text-indent: -2ch; }
  .added { background: color-mix(in srgb, var(--success) 10%, transparent); color: var(--success); }
  .removed { background: color-mix(in srgb, var(--error) 10%, transparent); color: var(--error); }
  .hunk { color: var(--secondary); }
  @media (min-width: 768px) {
    pre { font-size: var(--size-s); }
  }
`;
