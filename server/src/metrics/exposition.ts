export type Sample = readonly [labels: Readonly<Record<string, string>>, value: number];

/** One whose name ends in `_total` is a counter, and any other a gauge. */
export interface Family {
  readonly name: string;
  readonly help: string;
  readonly samples: number | readonly Sample[];
}

/** Writes Prometheus's text format, version 0.0.4. */
export function exposition(families: readonly Family[]): string {
  const lines = families.flatMap(({ name, help, samples }) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}`,
    ...(typeof samples === 'number' ? [`${name} ${samples}`] : samples.map((sample) => lineOf(name, sample))),
  ]);
  return `${lines.join('\n')}\n`;
}

function lineOf(name: string, [labels, value]: Sample): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const pairs = Object.entries(labels).map(([label, text]) => `${label}=${quoted(text)}`);
  return `${name}{${pairs.join(',')}} ${value}`;
}
