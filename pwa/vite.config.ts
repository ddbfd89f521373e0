import { defineConfig } from 'vite';
import { squeezeStyles } from './squeeze-styles.ts';

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses let a proxy serve the app under any path.
  base: './',
  plugins: [squeezeStyles()],
  build: { outDir: '../dist/pwa', emptyOutDir: true, modulePreload: { polyfill: false } },
});
