import type { ConfigFile } from './config-file.ts';

/** The keys of config.yaml that belong here. */
export const apiProxyFields = {};

export type ApiProxySettings = Record<string, never>;

export function apiProxySettings(_file: ConfigFile, _home: string): ApiProxySettings {
  return {};
}
