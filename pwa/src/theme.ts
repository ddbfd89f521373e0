import type { Preferences } from './data/preferences.ts';

/** Keeps the page, and the browser's own bars, in the chosen theme. */
export function followTheme(preferences: Preferences): void {
  const systemIsLight = matchMedia('(prefers-color-scheme: light)');
  const apply = () => {
    const { theme } = preferences.values;
    const light = theme === 'system' ? systemIsLight.matches : theme === 'light';
    const root = document.documentElement;
    root.dataset.theme = light ? 'light' : 'dark';
    const background = getComputedStyle(root).getPropertyValue('--background');
    document.querySelector('meta[name="theme-color"]')?.setAttribute('content', background);
  };
  preferences.subscribe(apply);
  systemIsLight.addEventListener('change', apply);
  apply();
}
