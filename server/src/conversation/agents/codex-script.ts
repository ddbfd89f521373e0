import { type Call, describeCall } from '../calls.ts';
import { fields } from '../json.ts';

const USE = /\btools\.(\w+)\(/g;
/** A string, a bare key, a comma before a closing bracket, or a bracket. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w$])([A-Za-z_]\w*)(?=\s*:)|,(?=\s*[}\]])|[()]/g;
const MAX_USES = 20;

/** Codex reaches its tools through JavaScript. A script that makes one plain call is shown as that call. */
export function describeScript(script: string): Call {
  const uses = [...script.matchAll(USE)].slice(0, MAX_USES);
  const calls = uses.map(({ 0: opening, 1: name = '', index }) => {
    const argument = literalAt(script.slice(index + opening.length));
    if (argument === undefined) return undefined;
    return describeCall(name, typeof argument === 'string' ? { input: argument } : fields(argument));
  });
  const [only] = calls;
  if (only && calls.length === 1) return only;
  const summary = calls.map((call, index) => call?.summary || uses[index]?.[1]).join(' · ');
  return { name: 'exec', format: 'text', summary: summary || script, text: script };
}

/** The value before the first closing bracket, if it is JSON but for its bare keys. Nothing is evaluated. */
function literalAt(code: string): unknown {
  let json = '';
  let end = 0;
  for (const { 0: token, 1: key, index } of code.matchAll(TOKEN)) {
    json += code.slice(end, index);
    end = index + token.length;
    if (token === '(' || token === ')') break;
    if (token !== ',') json += key ? `"${key}"` : token;
  }
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
