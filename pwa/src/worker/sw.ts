import { handleOutbox } from './outbox.ts';
import { serveApp } from './precache.ts';
import { handlePush } from './push.ts';

serveApp();
handleOutbox();
handlePush();
