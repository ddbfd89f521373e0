import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type Api, type Model, openStream, sendJson, wordIn } from './model.ts';
import {
  BLANK_LINES_COMMAND,
  COMMAND,
  DATABASE,
  DONE,
  FEATURES,
  GREETING,
  LONG_COMMAND,
  NEW_FILE,
  PLAN,
  SAYINGS,
  SPACES_COMMAND,
} from './scripts.ts';

interface Body {
  contents: { parts: { text?: string; functionResponse?: { name: string; response: unknown } }[] }[];
}

const call = (name: string, args: unknown) => ({ functionCall: { name, args } });
const shell = (command: string) => call('run_shell_command', { command, description: 'Run it' });
const ask = (...questions: object[]) => call('ask_user', { questions });
const [SINGLE, MULTI] = [
  { ...DATABASE, type: 'choice' },
  { ...FEATURES, type: 'choice', multiSelect: true },
];

const SCRIPTS: Record<string, object[]> = {
  bash: [shell(COMMAND)],
  long: [shell(LONG_COMMAND)],
  blanks: [shell(BLANK_LINES_COMMAND)],
  spaces: [shell(SPACES_COMMAND)],
  twice: [shell('touch first.txt'), shell('touch second.txt')],
  inner: [shell('read -p "Apply the migration? [y/N] " reply; echo "reply=$reply"')],
  edit: [call('write_file', { file_path: NEW_FILE.name, content: NEW_FILE.content })],
  fetch: [call('web_fetch', { prompt: 'Summarise https://docs.example.invalid/guide' })],
  ask: [ask(SINGLE)],
  multi: [ask(MULTI)],
  several: [ask(SINGLE, MULTI)],
  text: [ask({ header: 'Name', type: 'text', question: 'What is it called?', placeholder: 'A name' })],
};

function reply(parts: object[], path: string, { tally }: Model): object {
  const responseId = randomUUID();
  const modelVersion = /models\/([^:]+)/.exec(path)?.[1] ?? '';
  const isErrand = !path.endsWith(':streamGenerateContent');
  const tokens = tally.report({ id: responseId, model: modelVersion, isErrand }, { writesCache: false });
  const promptTokenCount = tokens.input + tokens.cacheRead;
  return {
    responseId,
    modelVersion,
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount,
      cachedContentTokenCount: tokens.cacheRead,
      candidatesTokenCount: tokens.output,
      totalTokenCount: promptTokenCount + tokens.output,
    },
  };
}

/** The Gemini API, for Gemini CLI. */
export const geminiApi: Api<Body> = ({ path, body }, response, model) => {
  const answer = (parts: object[]) => reply(parts, path, model);
  if (path.endsWith(':countTokens')) return sendJson(response, 200, { totalTokens: 1200 });
  if (!path.endsWith(':streamGenerateContent')) return sendJson(response, 200, answer([{ text: '{}' }]));

  const parts = body.contents.at(-1)?.parts ?? [];
  const results = parts.flatMap(({ functionResponse }) => functionResponse ?? []);
  model.results.push(...results.map((result) => JSON.stringify(result.response)));
  // A cancelled call's result arrives together with the next message, so the last part decides.
  const text = parts.at(-1)?.text;
  if (text !== undefined) model.messages.push(text);
  const word = wordIn(text ?? '');
  if (word === 'error') {
    return sendJson(response, 400, {
      error: { code: 400, status: 'INVALID_ARGUMENT', message: 'The request was not valid.' },
    });
  }

  const send = openStream(response);
  if (word === 'hang') return;
  const plans = join(model.folder, '..', /\.gemini\/[\w./-]+\/plans\b/.exec(JSON.stringify(body))?.[0] ?? '');
  const wrotePlan = wordIn(model.messages.at(-1) ?? '') === 'plan' && results[0]?.name === 'write_file';
  if (word === 'plan') send(answer([call('write_file', { file_path: `${plans}/login.md`, content: PLAN })]));
  else if (wrotePlan) send(answer([call('exit_plan_mode', { plan_filename: 'login.md' })]));
  else send(answer(SCRIPTS[word] ?? [{ text: text === undefined ? DONE : (SAYINGS[word] ?? GREETING) }]));
  response.end();
};
