import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parseAst } from 'vite';
import { fail, fromRoot } from './lib/project.js';

const BUDGET_BYTES = 50_000;

const folder = fromRoot('dist/pwa');
const html = readFileSync(join(folder, 'index.html'), 'utf8');
const references = html.matchAll(/\b(?:src|href)="([^"]+\.(?:js|css))"/g);
const files = new Set([...references].map(([, path]) => join(folder, path)));
if (files.size === 0) fail('dist/pwa/index.html refers to no script or style sheet.');

let total = 0;
// A set's loop also visits what is added meanwhile.
for (const file of files) {
  const content = readFileSync(file, 'utf8');
  const size = gzipSync(content).length;
  total += size;
  console.log(`${kilobytes(size).padStart(9)}  ${relative(folder, file)}`);
  if (file.endsWith('.js')) for (const path of staticImports(content)) files.add(join(dirname(file), path));
}

const summary = `The first load is ${kilobytes(total)} of gzipped JS and CSS; the budget is ${kilobytes(BUDGET_BYTES)}.`;
if (total > BUDGET_BYTES) fail(summary);
console.log(summary);

function staticImports(code) {
  return parseAst(code).body.flatMap((statement) => statement.source?.value ?? []);
}

function kilobytes(bytes) {
  return `${(bytes / 1000).toFixed(1)} kB`;
}
