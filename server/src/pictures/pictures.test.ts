import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { Pictures } from './pictures.ts';

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;
const jpeg = (mark = 0) => Buffer.concat([Buffer.from('ffd8ffe0', 'hex'), Buffer.from(`${mark}`.padEnd(40))]);

function setUp() {
  vi.useFakeTimers();
  const cwd = mkdtempSync(join(tmpdir(), 'beckon-pictures-'));
  const pictures = new Pictures(new Database(IN_MEMORY), expect.unreachable);
  onTestFinished(() => {
    pictures.stop();
    vi.useRealTimers();
    rmSync(cwd, { recursive: true });
  });
  const save = (bytes) => pictures.save({ agent: 'claude', status: 'idle', cwd }, bytes);
  return { cwd, folder: join(cwd, '.beckon-pictures'), save };
}

test.each([
  [Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"></svg>'), /not a whole/],
  [Buffer.from('89504e470d0a1a0a0000000d49484452'.padEnd(99, '0'), 'hex'), /not a whole/],
  [Buffer.alloc(0), /not a whole/],
  [Buffer.concat([jpeg(), Buffer.alloc(750_000)]), /750 kB/],
])('file %# is refused, and leaves nothing', (bytes, cause) => {
  const { cwd, save } = setUp();
  expect(() => save(bytes)).toThrow(cause);
  expect(readdirSync(cwd)).toEqual([]);
});

test('after a week the pictures go, and their folder with them', () => {
  const { cwd, save } = setUp();
  const { path } = save(jpeg());
  vi.advanceTimersByTime(WEEK_MS - 1);
  expect(readFileSync(path)).toEqual(jpeg());
  vi.advanceTimersByTime(1);
  expect(readdirSync(cwd)).toEqual([]);
});

test('past 200 the oldest goes, and no file of anyone else', () => {
  const { folder, save } = setUp();
  const first = save(jpeg());
  writeFileSync(join(folder, 'mine.png'), '');
  for (let mark = 1; mark <= 200; mark++) save(jpeg(mark));
  expect(readdirSync(folder)).toHaveLength(202);
  expect(readdirSync(folder)).not.toContain(basename(first.path));
  vi.advanceTimersByTime(WEEK_MS);
  expect(readdirSync(folder)).toEqual(['.gitignore', 'mine.png']);
});

test('a link in place of the folder is neither written nor deleted through', () => {
  const { cwd, folder, save } = setUp();
  const { path } = save(jpeg());
  renameSync(folder, join(cwd, 'elsewhere'));
  symlinkSync('elsewhere', folder);
  expect(() => save(jpeg(1))).toThrow(/is a link/);
  vi.advanceTimersByTime(WEEK_MS);
  expect(readdirSync(join(cwd, 'elsewhere'))).toEqual(['.gitignore', basename(path)]);
});

test('a link in place of a file is not followed', () => {
  const { cwd, folder, save } = setUp();
  writeFileSync(join(cwd, 'precious'), 'as it was');
  mkdirSync(folder);
  symlinkSync('../precious', join(folder, '.gitignore'));
  expect(() => save(jpeg())).toThrow(/not a file/);
  expect(readFileSync(join(cwd, 'precious'), 'utf8')).toBe('as it was');
});
