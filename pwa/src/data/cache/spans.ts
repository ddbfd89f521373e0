/** The lines `from` up to, but without, `to`. Lists of spans are in order, and no two overlap. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Takes spans in any order, and joins those that touch. */
export function union(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { from, to } of [...spans].sort((a, b) => a.from - b.from)) {
    if (from >= to) continue;
    const last = joined.at(-1);
    if (last && from <= last.to) joined[joined.length - 1] = { from: last.from, to: Math.max(last.to, to) };
    else joined.push({ from, to });
  }
  return joined;
}

export function within(spans: readonly Span[], bounds: Span): Span[] {
  return spans
    .map(({ from, to }) => ({ from: Math.max(from, bounds.from), to: Math.min(to, bounds.to) }))
    .filter(({ from, to }) => from < to);
}

/** The parts of `wanted` that no span covers. */
export function missing(wanted: Span, held: readonly Span[]): Span[] {
  const holes: Span[] = [];
  let from = wanted.from;
  for (const span of within(union(held), wanted)) {
    if (span.from > from) holes.push({ from, to: span.from });
    from = span.to;
  }
  return from < wanted.to ? [...holes, { from, to: wanted.to }] : holes;
}
