import { expect, test } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { exportAudit } from './audit-export.ts';
import { Ledger } from './ledger.ts';

function ledgerWith(values, ledger = new Ledger(new Database(IN_MEMORY))) {
  const pane = { uid: 'u', pane_id: '%1', pane_name: 'shop' };
  const blank = { prompt_id: null, prompt: null, context: null, reason: null, message: null };
  const reply = {
    device: 'Phone',
    action: 'answer',
    reply_id: 'r',
    digest: '',
    binding: 0,
    state: 'confirmed',
  };
  for (const value of values) ledger.add({ ...pane, ...blank, ...reply, value });
  return ledger;
}

const read = (ledger, format, filter = {}) => new Response(exportAudit(ledger, filter, format)).text();

test.for([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['  =1', "'  =1"],
  ['＝1', "'＝1"],
  ['\t=1', "'\t'=1"],
  ['\r=1', "'\r'=1"],
  ['a;=1', "a;'=1"],
  ['a;"=1', 'a;\'""=1'],
  ['a\n=1', "a\n'=1"],
  ['a",=1,"', 'a"",=1,""'],
  ['\x1b[2J', '\ufffd[2J'],
  ['rm -rf a=b; ls, café', 'rm -rf a=b; ls, café'],
])('in CSV, %j is text', async ([value, cell]) => {
  expect(await read(ledgerWith([value]), 'csv')).toContain(`,"r","${cell}","confirmed",,\r\n`);
});

test('JSON Lines keeps a value exactly, on one harmless line', async () => {
  const value = '=1\n\x1b\x9b\u2028"';
  const text = await read(ledgerWith([value]), 'jsonl');
  expect(text).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(text).value).toBe(value);
});

test.for([0, 199, 200, 401])(
  'all of %i entries come once, though more are added meanwhile',
  async (count) => {
    const values = Array.from({ length: count }, (_, index) => `kept ${index}`);
    const ledger = ledgerWith(['other', ...values]);
    const growing = {
      audit(filter) {
        const page = ledger.audit(filter);
        ledgerWith(['kept, but later'], ledger);
        return page;
      },
    };
    const lines = (await read(growing, 'jsonl', { text: 'kept' })).split('\n').slice(0, -1);
    expect(lines.map((line) => JSON.parse(line).value)).toEqual(values.reverse());
  },
);
