// A browser starts a stopped worker only for listeners that were added at once, so nothing here waits.
import { notifyOfOutcomes } from './worker/outcome-notifications.ts';
import { Pages } from './worker/pages.ts';
import { QuestionNotifications } from './worker/question-notifications.ts';
import { Relays } from './worker/relays.ts';
import { serveRequests } from './worker/serve-requests.ts';
import { stayAwake } from './worker/stay-awake.ts';
import { keepToolbar } from './worker/toolbar.ts';

const relays = new Relays();
const pages = new Pages(relays);

stayAwake(relays);
keepToolbar(relays);
serveRequests(relays);
new QuestionNotifications(relays, pages).start();
notifyOfOutcomes(relays, pages);

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await relays.loaded;
  if (reason === 'install' && relays.all().length === 0) await chrome.runtime.openOptionsPage();
});
