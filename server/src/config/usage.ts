import type { ConfigFile } from './config-file.ts';

/** The keys of config.yaml that belong here. */
export const usageFields = {};

export type UsageSettings = Record<string, never>;

export function usageSettings(_file: ConfigFile, _home: string): UsageSettings {
  return {};
}
