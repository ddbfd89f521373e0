import './bk-app.ts';
import { access, preferences } from './data/index.ts';
import { router } from './router.ts';
import { followTheme } from './theme.ts';
import { followViewport } from './viewport.ts';

followTheme(preferences);
followViewport();
router.start((code) => access.pair(code));
access.start();
// After the first paint, which needs none of it. If the link breaks just now, the next start tries again.
import('./data/service-worker.ts').catch(() => {});
import('./notifications.ts').catch(() => {});
