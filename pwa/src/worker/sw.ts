import { handleOutbox } from './outbox.ts';
import { serveApp } from './precache.ts';

serveApp();
handleOutbox();
