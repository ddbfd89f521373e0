import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses let a proxy serve the app under any path.
  base: './',
  build: { outDir: '../dist/pwa', emptyOutDir: true, modulePreload: { polyfill: false } },
});
