// Draws pwa/public/icons from icon.svg. Run it after changing that file.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { fromRoot } from './lib/project.js';
import { findChromium } from './lib/system-packages.js';

const rounded = readFileSync(fromRoot('pwa/public/icon.svg'), 'utf8');
// The system cuts its own shape out of these. The mark lies within the middle 80%, which is never cut.
const square = rounded.replace(/ rx="\d+"/, '');
// Android draws only its outline, in the status bar.
const mark = rounded
  .replace(/<rect.*\/>/, '')
  .replace('0 0 64 64', '8 8 48 48')
  .replace(/#\w{6}/g, '#fff');

const ICONS = [
  ['icon', rounded, [192, 512]],
  ['maskable', square, [180, 192, 512]],
  ['badge', mark, [96]],
];

const browser = await chromium.launch({ executablePath: findChromium() });
for (const [name, svg, sizes] of ICONS) {
  for (const size of sizes) {
    const page = await browser.newPage({ viewport: { width: size, height: size } });
    await page.setContent(`<body style="margin: 0; display: grid">${svg}</body>`);
    await page.screenshot({ path: fromRoot(`pwa/public/icons/${name}-${size}.png`), omitBackground: true });
  }
}
await browser.close();
