import { StoredMap } from '@beckon/shared/ui/state/stored-map';

export type Theme = 'dark' | 'light' | 'system';

/** In localStorage, which can be read before the first paint. */
const preferences = new StoredMap<Theme>('preference', 10);

export function chosenTheme(): Theme {
  return preferences.get('theme') ?? 'dark';
}

export function chooseTheme(theme: Theme): void {
  preferences.set('theme', theme);
}

export function followTheme(): void {
  const systemIsLight = matchMedia('(prefers-color-scheme: light)');
  const apply = (): void => {
    const isLight = chosenTheme() === 'system' ? systemIsLight.matches : chosenTheme() === 'light';
    document.documentElement.dataset.theme = isLight ? 'light' : 'dark';
  };
  preferences.subscribe(apply);
  systemIsLight.addEventListener('change', apply);
  apply();
}
