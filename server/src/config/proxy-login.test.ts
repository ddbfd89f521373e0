import { expect, test } from 'vitest';
import { configSchema } from './schema.ts';

const secret = 'proxy-secret-0123456789';

test.each([
  [{ users: ['ada'] }, 'give either secret or secret_file'],
  [{ users: ['ada'], secret, secret_file: 'file' }, 'give either secret or secret_file'],
  [{ users: ['ada'], secret: 'short' }, 'at least 16 characters'],
  [{ users: ['ada'], secret, header: 'Remote User' }, 'the name of a header'],
  [{ secret }, 'expected a list'],
])('proxy_login %j is refused', (proxy_login, cause) => {
  expect(configSchema.safeParse({ proxy_login }).error?.message).toContain(cause);
});
