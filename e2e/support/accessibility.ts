import axe from 'axe-core';

export async function violations(page) {
  // Evaluated, since the security policy lets no script be added.
  await page.evaluate(`if (!window.axe) { ${axe.source} }`);
  const result = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  return result.violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}
