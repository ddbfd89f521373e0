import { StoredMap } from '@beckon/shared/ui/state/stored-map';

export interface PreferenceValues {
  readonly theme: 'dark' | 'light' | 'system';
  /** Of terminal text, in px. */
  readonly textSize: number;
  readonly wrap: boolean;
  /** The `uid` that the inbox's message bar writes to; empty for none. */
  readonly target: string;
  /** The note on plain http was dismissed. */
  readonly knowsOfHttps: boolean;
}

const DEFAULTS: PreferenceValues = {
  theme: 'dark',
  textSize: 13,
  wrap: true,
  target: '',
  knowsOfHttps: false,
};

/** This device's choices. */
export class Preferences extends StoredMap<string | number | boolean> {
  constructor() {
    super('preference', 50);
  }

  get values(): PreferenceValues {
    return { ...DEFAULTS, ...Object.fromEntries(this.list()) };
  }

  choose<Name extends keyof PreferenceValues>(name: Name, value: PreferenceValues[Name]): void {
    this.set(name, value);
  }
}
