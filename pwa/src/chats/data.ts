import type { ChatPreferences, ChatService, ChatStatus, ChatTokens } from '@beckon/shared/protocol/chats';
import { access } from '../data/index.ts';

/** The relay waits for the service, which may be slow twice over. */
const SERVICE_TIMEOUT_MS = 30_000;

function call(method: string, path: string, body?: object): Promise<ChatStatus> {
  return access.client.call(method, `chats/${path}`, body, SERVICE_TIMEOUT_MS);
}

export const chats = {
  list: (): Promise<ChatStatus[]> => access.client.call('GET', 'chats'),
  setTokens: (service: ChatService, tokens: ChatTokens) => call('PUT', `${service}/token`, tokens),
  newCode: (service: ChatService) => call('POST', `${service}/code`),
  choose: (service: ChatService, patch: Partial<ChatPreferences>) =>
    call('PATCH', `${service}/preferences`, patch),
  test: (service: ChatService) => call('POST', `${service}/test`),
  remove: (service: ChatService) => call('DELETE', service),
};
