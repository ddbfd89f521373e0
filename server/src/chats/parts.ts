import type { RelayParts } from '../cli/relay-parts.ts';
import type { ConductorApi } from '../conductor/api.ts';
import type { Notifications } from '../notify/feature.ts';

export interface ChatParts extends Omit<RelayParts, 'access' | 'launch' | 'url'> {
  readonly notifications: Pick<Notifications, 'addEnd' | 'refresh' | 'forgetRecipient' | 'retryNow'>;
  readonly conductor: ConductorApi;
}
