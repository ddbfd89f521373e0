import { mount, press, textOf, until } from '@beckon/shared/ui/test-support';
import { expect } from 'chai';
import { headOf, stretchOf } from '../data/cache/log-head.ts';
import { loadLog, saveLog } from '../data/cache/logs.ts';
import { emptyCache, StandInLog } from '../data/cache/test-support.ts';
import './bk-storage.ts';

describe('the storage panel', () => {
  it('shows what is used, and clears it', async () => {
    // An app that is not paired wipes its cache as it starts.
    await import('../data/cache/keeper.ts');
    await emptyCache();
    const page = new StandInLog(1000).page(0);
    await saveLog('pane', headOf(page, Date.now()), [stretchOf(page)]);
    const panel = await mount('bk-storage', {});
    await until(() => textOf(panel).includes('12 kB of 50 MB used'));
    expect(textOf(panel)).to.contain('Not persistent');
    await press(panel, 'Clear');
    await until(() => textOf(panel).includes('0 kB of'));
    expect(await loadLog('pane')).to.equal(undefined);
  });
});
