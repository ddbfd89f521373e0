export interface Command {
  readonly kind: 'command';
  readonly command: string;
  readonly purpose: string;
  readonly result: string;
}

export interface Edit {
  readonly kind: 'edit';
  readonly file: string;
  /** Each a line's number, then ` `, `-` or `+`, then its text. */
  readonly diff: readonly string[];
  readonly result: string;
}

/** What the agent asks leave for. */
export type Tool = Command | Edit;

export interface Turn {
  /** What the absent user "types", when the viewer sends nothing. */
  readonly request: string;
  readonly plan: string;
  readonly tool?: Tool;
  readonly conclusion: string;
}

export interface Story {
  readonly title: string;
  /** Played in a circle. */
  readonly turns: readonly [Turn, ...Turn[]];
  /** How long the agent waits for a message before the story goes on by itself. */
  readonly restMs: number;
}

export const FIX_AUTH: Story = {
  title: 'Fix the login redirect loop',
  restMs: 25_000,
  turns: [
    {
      request: 'Login redirects in a loop since the upgrade. Find out why.',
      plan: 'The build folder still holds the old session library. I will rebuild from clean.',
      tool: {
        kind: 'command',
        command: 'rm -rf build && npm ci',
        purpose: 'Remove the stale build and reinstall',
        result: 'added 412 packages in 6s',
      },
      conclusion: 'The loop is still there on a clean build, so it is the cookie. Shall I fix that next?',
    },
    {
      request: 'Yes, fix the cookie.',
      plan: 'A strict cookie is not sent when the identity provider redirects back.',
      tool: {
        kind: 'edit',
        file: 'src/auth/session.ts',
        diff: [
          '12  export const cookie = {',
          "13 -  sameSite: 'strict',",
          "13 +  sameSite: 'lax',",
          '14    secure: true,',
        ],
        result: 'Added 1 line, removed 1 line',
      },
      conclusion: 'Login now lands on the dashboard, and all 48 tests pass.',
    },
    {
      request: 'Push it.',
      plan: 'I will push the branch.',
      tool: {
        kind: 'command',
        command: 'git push -u origin fix/login-redirect',
        purpose: 'Push the fix',
        result: "branch 'fix/login-redirect' set up to track 'origin/fix/login-redirect'",
      },
      conclusion: 'The branch is pushed and ready for review.',
    },
  ],
};

export const RATE_LIMITS: Story = {
  title: 'Add rate limits to the public API',
  restMs: 120_000,
  turns: [
    {
      request: 'How should we rate-limit the public API?',
      plan: 'I will look at how requests are authenticated.',
      conclusion:
        'Every request carries an API key, so I suggest 600 a minute for each key. Shall I add that?',
    },
    {
      request: 'Go ahead.',
      plan: 'I will add the limit after authentication, where the key is known.',
      tool: {
        kind: 'edit',
        file: 'src/app.ts',
        diff: [
          '21  app.use(authenticate);',
          '22 +app.use(rateLimit({ perMinute: 600, by: apiKey }));',
          "23  app.route('/v1', routes);",
        ],
        result: 'Added 1 line',
      },
      conclusion: 'Each key now gets 600 requests a minute, and a 429 past that.',
    },
    {
      request: 'Check it under load.',
      plan: 'I will run the load test against the dev server.',
      tool: {
        kind: 'command',
        command: 'npm run load-test -- --rate 1200',
        purpose: 'Send twice the allowed rate for a minute',
        result: '600 accepted, 600 refused with 429',
      },
      conclusion: 'The limit holds: exactly half of the requests were refused.',
    },
  ],
};
