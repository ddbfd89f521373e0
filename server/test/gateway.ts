import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startCore } from '../src/start-core.ts';
import { Database, IN_MEMORY } from '../src/store/database.ts';

export const DEPLOY = { id: 'q', kind: 'yn', text: 'Deploy?' };
const PHONE = { device: 'Phone', mayWrite: true };

/** A core with no tmux server, and the steps of one reporter's session. */
export async function startGateway({ keepMs = 1e9 } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'beckon-'));
  const database = new Database(IN_MEMORY);
  const logs = { keepMs, maxBytesPerPane: 1e6, maxBytesTotal: 1e7 };
  const options = { home, database, servers: [], ignore: [], logs, input: 'all', env: {}, warn: () => {} };
  const rig = {
    home,
    core: await startCore(options),
    async restart() {
      await rig.core.stop({ release: false });
      rig.core = await startCore(options);
    },
    pane: (id = 'gateway:%1') => rig.core.panes.get(id),
    report: (state, more = {}) =>
      rig.core.gateway.report('bot', { source: 'ci', sessionId: 's', state, ...more }),
    ask: (prompt = DEPLOY, more = {}) => rig.report('PENDING', { prompt, ...more }),
    ack: (selection, promptId = 'q') =>
      rig.core.gateway.acknowledge('bot', { sessionId: 's', promptId, selection }),
    end: (more = {}) => rig.core.gateway.end('bot', { taskId: 's', ...more }),
    fetch: (waitMs = 0) => rig.core.gateway.answer('bot', 's', { promptId: 'q', waitMs }),
    /** Resolves once it is delivered, without the wait for its effect. */
    answer(value, more = {}) {
      const { uid, prompt_id, input_type: type } = rig.pane();
      return new Promise((resolve, reject) => {
        const stopListening = rig.core.subscribe(({ event }) => {
          if (event !== 'reply_update') return;
          stopListening();
          setImmediate(resolve);
        });
        rig.core.replies.answer(uid, { type, value, prompt_id, ...more }, PHONE).catch(reject);
      });
    },
    states: () => rig.core.replies.audit({ limit: 10 }).map(({ state }) => state),
    stored() {
      const tables = database.all("SELECT name FROM sqlite_master WHERE type = 'table'");
      return JSON.stringify(tables.map(({ name }) => database.all(`SELECT * FROM ${name}`)));
    },
  };
  onTestFinished(async () => {
    await rig.core.stop({ release: true });
    rmSync(home, { recursive: true });
  });
  return rig;
}
