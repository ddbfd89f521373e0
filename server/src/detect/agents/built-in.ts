import { type Adapter, parseAdapter } from './adapter.ts';

const files = import.meta.glob<unknown>('../../../adapters/*.yaml', {
  import: 'default',
  eager: true,
});

export const BUILT_IN_ADAPTERS: readonly Adapter[] = Object.entries(files).map(([file, fields]) =>
  parseAdapter(fields, file),
);
