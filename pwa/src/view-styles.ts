import { baseStyles } from '@beckon/shared/ui/base-styles';
import { paneHeadingStyles } from '@beckon/shared/ui/pane-heading';
import { css } from 'lit';

/** For a row that scrolls sideways, to show that it goes on. At its end, the fade lies on the padding. */
export const fadingEdge = css`
  margin-right: -12px;
  padding-right: 20px;
  scroll-padding: 20px;
  mask: linear-gradient(to left, transparent, #000 18px);
`;

/** The frame of a view: a scrolling column of sections, with room for a bar below. */
export const viewStyles = [
  baseStyles,
  paneHeadingStyles,
  css`
    :host { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
    .scroll { position: relative; flex: 1; min-height: 0; overflow-y: auto; overscroll-behavior: contain; scroll-padding: 12px; }
    .column { display: flex; flex-direction: column; gap: 12px; max-width: 720px; margin: 0 auto; padding: 12px 12px 32px; }
    h2.section { margin: 10px 4px -4px; color: var(--secondary); font-size: var(--size-s); font-weight: 600; }
    .panel { border: 1px solid var(--border); border-radius: var(--radius-l); background: var(--surface); }
    .padded, ul.panel > li { padding: 12px 14px; }
    ul.panel > li + li { border-top: 1px solid var(--border); }
    .empty { display: grid; justify-items: center; gap: 10px; padding: 44px 20px; text-align: center; }
    .empty > .icon { color: var(--secondary); font-size: 32px; stroke-width: 1.3; }
    .empty h2 { font-size: var(--size-l); }
    .empty p { max-width: 40ch; color: var(--secondary); }
    .empty :is(button, .button) { margin-top: 6px; }
    .pills { display: flex; flex: none; gap: 6px; margin: -4px; padding: 4px; overflow-x: auto; scrollbar-width: none; }
    .pills button { flex: none; padding: 0 14px; border-radius: 22px; background: none; color: var(--secondary); font-size: var(--size-s); }
    .pills button[aria-pressed='true'] { border-color: var(--text); background: var(--raised); color: var(--text); }
    @media (width < 768px) { .pills { ${fadingEdge} } }
    @media (min-width: 768px) {
      .column { padding: 20px 24px 48px; }
      .pills { flex-wrap: wrap; }
      .pills button { min-height: 30px; padding: 0 10px; }
    }
  `,
];
