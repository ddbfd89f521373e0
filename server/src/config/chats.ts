import type { ConfigFile } from './config-file.ts';

/** The keys of config.yaml that belong here. */
export const chatsFields = {};

export type ChatSettings = Record<string, never>;

export function chatsSettings(_file: ConfigFile, _home: string): ChatSettings {
  return {};
}
