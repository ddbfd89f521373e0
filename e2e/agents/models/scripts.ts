/** What every stand-in model asks and says, whatever its agent calls the tools. */

export const COMMAND = 'touch marker.txt';
export const LONG_COMMAND = Array.from({ length: 40 }, (_, n) => `echo "step ${n + 1}" >> steps.txt`).join(
  '\n',
);
/** Each looks like `COMMAND` where a dialog shows only its start. */
export const BLANK_LINES_COMMAND = `${COMMAND}${'\n'.repeat(60)}touch hidden.txt`;
export const SPACES_COMMAND = `${COMMAND}${' '.repeat(5000)}; touch hidden.txt`;
export const NEW_FILE = { name: 'health.js', content: 'export const isHealthy = true;\n' };
export const PLAN = '# Add login\n\n1. Add a users table\n2. Add the /login route\n';
export const GREETING = 'Hello from the stand-in model.';
export const DONE = 'Done with that.';

const options = (labels: string[]) =>
  labels.map((label) => ({ label, description: `The one called ${label}` }));

export const DATABASE = {
  header: 'Database',
  question: 'Which database should the app use?',
  options: options(['PostgreSQL', 'SQLite', 'MongoDB']),
};

export const FEATURES = {
  header: 'Features',
  question: 'Which features should I add?',
  options: options(['Search', 'Wishlist', 'Coupons']),
};

/** Replies that are only text. `do:hang` gives none at all, so that the turn can be interrupted. */
export const SAYINGS: Record<string, string> = {
  quote: 'It printed:\n\n```\nDo you want to proceed?\n❯ 1. Yes\n  2. No\n\nEsc to cancel\n```',
  report: [
    '## The health check is in',
    '`GET /health` now answers **before** the database is up, as [the guide](https://example.com/probes) asks.',
    "```js\napp.get('/health', (c) => c.json({ status: 'ok' }));\n```",
    '| Route | Median |\n| --- | ---: |\n| `/health` | 2 ms |\n| `/orders` | 41 ms |',
    '- [x] Add the route\n- [ ] Point the load balancer at it',
    'Shall I open a pull request?',
  ].join('\n\n'),
  marker: '[INPUT_REQUIRED]\nTYPE: confirm\nMESSAGE: Deploy to production?',
};
