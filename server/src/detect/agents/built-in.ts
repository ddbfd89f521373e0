import { type Adapter, parseAdapter } from './adapter.ts';

const files = import.meta.glob<string>('../../../adapters/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export const BUILT_IN_ADAPTERS: readonly Adapter[] = Object.entries(files).map(([file, yaml]) =>
  parseAdapter(yaml, file),
);
