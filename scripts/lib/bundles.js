import { fromRoot, manifest } from './project.js';

const license = { fileName: 'licenses.md' };

/** The command and the relay. Only the root's dependencies, the native modules, stay outside. */
export function serverBundle(outDir) {
  return {
    configFile: false,
    root: fromRoot('server'),
    logLevel: 'warn',
    ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
    build: {
      ssr: true,
      target: 'node20',
      outDir,
      emptyOutDir: true,
      license,
      rolldownOptions: {
        input: {
          main: fromRoot('server/src/main.ts'),
          'demo-actor': fromRoot('server/src/demo/actors/main.ts'),
        },
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  };
}

export function pwaBundle(outDir) {
  return {
    configFile: fromRoot('pwa/vite.config.ts'),
    root: fromRoot('pwa'),
    logLevel: 'warn',
    build: { outDir, emptyOutDir: true, license },
  };
}
