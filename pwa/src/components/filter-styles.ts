import { css } from 'lit';

/** A row of filters that each open a list. */
export const filterStyles = css`
  .filters { display: flex; flex-wrap: wrap; gap: 6px 4px; min-width: 0; }
  .filters select {
    flex: none;
    width: auto;
    max-width: 200px;
    padding: 0 22px 0 9px;
    border-color: var(--border-strong);
    border-radius: 22px;
    background-position: right 13px center, right 8px center;
    color: var(--secondary);
    field-sizing: content;
  }
  .filters select.chosen { border-color: var(--text); background-color: var(--raised); color: var(--text); }
`;
