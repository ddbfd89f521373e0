import './bk-app.ts';
import { access, preferences } from './data/index.ts';
import { router } from './router.ts';
import { followTheme } from './theme.ts';
import { followViewport } from './viewport.ts';

followTheme(preferences);
followViewport();
router.start((code) => access.pair(code));
access.start();
