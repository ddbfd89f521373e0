// What the user does at the service itself.
import { SLACK_MANIFEST } from '@beckon/shared/notify/chat-services';
import type { ChatService, ChatStatus } from '@beckon/shared/protocol/chats';
import { clockTime } from '@beckon/shared/ui/times';
import { html, nothing, type TemplateResult } from 'lit';
import { copy } from '../clipboard.ts';

function link(href: string, words: string): TemplateResult {
  return html`<a href=${href} target="_blank" rel="noopener noreferrer">${words}</a>`;
}

function tokenField(name: string, label: string, placeholder: string): TemplateResult {
  return html`<label class="note">${label}
    <input name=${name} type="password" required autocomplete="off" placeholder=${placeholder} />
  </label>`;
}

export function tokenSteps(service: ChatService): TemplateResult {
  if (service === 'telegram') {
    return html`
      <ol>
        <li>Send <code>/newbot</code> to ${link('https://t.me/BotFather', '@BotFather')}, and name your bot.</li>
        <li>Paste the token that it gives you.</li>
      </ol>
      ${tokenField('token', 'Bot token', '123456:ABC…')}
    `;
  }
  const manifest = encodeURIComponent(JSON.stringify(SLACK_MANIFEST));
  return html`
    <ol>
      <li>${link(`https://api.slack.com/apps?new_app=1&manifest_json=${manifest}`, 'Make the app from its manifest')}.</li>
      <li>Under Install App, install it and copy the bot token.</li>
      <li>Under Basic Information, make an app-level token with <code>connections:write</code>.</li>
    </ol>
    ${tokenField('token', 'Bot token', 'xoxb-…')} ${tokenField('app_token', 'App-level token', 'xapp-…')}
  `;
}

export function codeStep(
  { service, bot }: ChatStatus,
  { text, expires_at }: NonNullable<ChatStatus['code']>,
): TemplateResult {
  const isTelegram = service === 'telegram';
  const open = html`<a class="button primary" href="https://t.me/${bot}?start=${text}" target="_blank" rel="noopener noreferrer">Open Telegram</a>`;
  return html`
    <p>Send this code to ${bot ? `@${bot}` : 'your bot'}${isTelegram ? '' : ', in a direct message or a channel that it is in'}.</p>
    <p class="code" role="status">${text}</p>
    <p class="note">Whoever sends it can answer your agents. It works once, until ${clockTime(expires_at)}.</p>
    <div class="actions">
      ${isTelegram && bot ? open : nothing}
      <button @click=${() => copy(text, 'The code')}>Copy the code</button>
    </div>
  `;
}
