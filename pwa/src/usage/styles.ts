import { css } from 'lit';

/** Each colour holds 3:1 against the surface in its theme, and they differ in lightness as well as hue. */
export const chartStyles = css`
  .series-0 { --series: color-mix(in srgb, #69727f var(--light-share), #7d8590); }
  .series-1 { --series: color-mix(in srgb, #c2700a var(--light-share), #e8a932); }
  .series-2 { --series: color-mix(in srgb, #0b5cc4 var(--light-share), #4f94ee); }
  .series-3 { --series: color-mix(in srgb, #0e9470 var(--light-share), #5fe0b7); }
  .series-4 { --series: color-mix(in srgb, #6636c2 var(--light-share), #b07cf0); }
  .swatch { display: inline-block; flex: none; width: 10px; height: 10px; border-radius: 3px; background: var(--series); }
  .track { height: 6px; overflow: hidden; border-radius: 3px; background: var(--raised); }
  .track i { display: block; height: 100%; border-radius: inherit; background: var(--series, var(--field-border)); }
  .figure { font-variant-numeric: tabular-nums; white-space: nowrap; }

  table { width: 100%; border-collapse: collapse; font-size: var(--size-s); table-layout: fixed; }
  th, td { padding: 7px 0; font-weight: 400; text-align: left; vertical-align: top; }
  thead th { padding-top: 0; color: var(--secondary); font-size: var(--size-xs); }
  .figure:is(th, td) { width: 3.5rem; text-align: right; }
  .figure:is(th, td):last-child { width: 6.75rem; }
  .name { overflow-wrap: anywhere; }
  th .track { margin-top: 6px; }

  .budgets { display: grid; gap: 14px; }
  .budgets li { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 6px; font-size: var(--size-s); }
  .budgets .ok { --series: var(--success); }
  .budgets .near { --series: var(--waiting); }
  .budgets .spent { --series: var(--error); }
  .budgets strong { color: var(--series); white-space: nowrap; }
`;
