import type { Line, Row } from './screen.ts';

/*
 * A secret is masked character for character, so a screen keeps its layout and colours. The mask counts as
 * part of a secret: one that was half printed when the relay stopped is still known when the rest comes.
 * No shape takes in a character that means something to a shell, so a mask cannot hide part of a command.
 */
const MASK = '•';

/** Each shape is what stays readable, then the secret as the only group. */
const SHAPES = [
  /\bsk-(?:ant-|proj-)([\w•-]{16,})/,
  /\bsk-(?=[\w•-]{0,40}[\dA-Z•])([\w•-]{20,})/,
  /\b(?:[sr]k_(?:live|test)|whsec)_([\w•]{16,})/,
  /\bA[KS]IA([\dA-Z•]{16})/,
  /\b(?:gh[oprsu]|github_pat|npm|hf|gsk)_(?=[\w•]{0,40}[\dA-Z•])([\w•]{30,})/,
  /\b(?:glpat|xox[abeprs]|xapp|xai|pypi|tskey)-(?=[\w•-]{0,40}[\d•])([\w•-]{20,})/,
  /\bAIza([\w•-]{35})/,
  /\beyJ([\w•-]{8,2000}\.[\w•-]{8,}\.[\w•-]*|•[\w•.-]*)/,
  /\b\d{8,12}:(?=[A•])([\w•-]{35})/,
  /\b[Aa]uthorization["']?: ?["']?(?:[Bb]earer|[Bb]asic|[Tt]oken) ([\w•.+/=-]{16,})/,
  /:\/\/[\w.%-]{0,100}:([\w•.%+=~-]{1,200})@/,
  /(?:KEY|TOKEN|SECRET|PASSWORD|[_-][Kk]ey|[Tt]oken|[Ss]ecret|[Pp]assword)["']? ?[=:] ?["']?(?![./])(?=[\w•+/=-]{0,40}[\d•])([\w•+/=-]{16,})/,
  // Beckon's own tokens and pairing codes, which a device that may only read must not pick up from a pane.
  /\bbeckon_([\w•-]{43})/,
  /(?:#pair=|\bCode: +)([\dA-Z•]{4}[•-][\dA-Z•]{4})/,
];
const SECRET = new RegExp(SHAPES.map((shape) => shape.source).join('|'), 'gd');

/** Passes over nearly every line cheaply. */
const MAY_HOLD_SECRET = /[\w•+/=-]{16}|:\/\/|#pair=|Code: |[▀▄]|PRIVATE KEY/;

const QR_ROW = /^\s*(?=[^▀]*▀)(?=[^▄]*▄)(?=[^█]*█)[ ▀▄█]{21,}$/;
const KEY_BEGINS = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:\\n|[\w•+/=])*)/d;
const KEY_HEADER = /^\W*$|^\W*[A-Z][\w-]+: /;
const KEY_BODY = /^[\s│┃]*(?:\d{1,6} +[+-]?)?([A-Za-z\d•+/=]+)[\s│┃"',]*$/d;
const MIN_KEY_ROW = 16;
const REST_OF_SECRET = /^[\s│┃]*((?=[\w•-]{0,40}[\d•])[\w•-]{8,})(?![\w=/.-])/d;
/** How far from the right edge a program's own wrapping may break a line. */
const WRAP_MARGIN = 10;

/** What the lines before mean for the next: it may be part of a private key, or the rest of a wrapped secret. */
export type RedactionState = 'clear' | 'key_header' | 'key_body' | 'wrapped';

/** Masks known shapes of secrets in lines, which must be given in order. */
export class Redactor {
  constructor(public state: RedactionState = 'clear') {}

  line(line: Line, cols: number): Line {
    const text = this.#text(line.text, cols);
    return text === line.text ? line : { text, runs: line.runs };
  }

  /** Masks a screen, joining wrapped rows to do so. `carry` is the start of the first row's line. */
  rows(rows: readonly Row[], cols: number, carry?: Line): { rows: Row[]; carry?: Line } {
    const masked: Row[] = [];
    let maskedCarry = carry;
    for (let first = 0, end = 1; first < rows.length; first = end++) {
      while (rows[end]?.wrapped) end++;
      const parts = rows.slice(first, end);
      const lead = first === 0 && parts[0]?.wrapped ? carry : undefined;
      const text = this.#text((lead?.text ?? '') + parts.map((row) => row.text).join(''), cols);
      let at = lead?.text.length ?? 0;
      if (lead) maskedCarry = { ...lead, text: text.slice(0, at) };
      for (const row of parts) {
        masked.push({ ...row, text: text.slice(at, at + row.text.length) });
        at += row.text.length;
      }
    }
    return { rows: masked, carry: maskedCarry };
  }

  #text(original: string, cols: number): string {
    if (this.state === 'clear' && !MAY_HOLD_SECRET.test(original)) return original;
    if (QR_ROW.test(original.trimEnd())) return original.replace(/[▀▄█]/g, '░');

    let text = this.#goOn(original);
    if (this.state === 'key_body') return text;
    for (const match of text.matchAll(SECRET)) text = mask(text, match);

    const keyBegins = KEY_BEGINS.exec(text);
    if (keyBegins) {
      if (!text.includes('-----END')) this.state = 'key_header';
      return mask(text, keyBegins);
    }
    const reachesEdge = text.length >= cols - WRAP_MARGIN && text.length <= cols;
    if (reachesEdge && /•{4}[\s│┃]{0,3}$/.test(text)) this.state = 'wrapped';
    return text;
  }

  /** Masks what continues a secret from the line before, and moves the state on. */
  #goOn(text: string): string {
    const { state } = this;
    this.state = 'clear';
    if (state === 'clear') return text;
    if (state === 'wrapped') return mask(text, REST_OF_SECRET.exec(text));

    const body = KEY_BODY.exec(text);
    const isFullRow = (body?.[1]?.length ?? 0) >= MIN_KEY_ROW;
    if (isFullRow) this.state = 'key_body';
    else if (state === 'key_header' && KEY_HEADER.test(text)) this.state = 'key_header';
    return isFullRow || state === 'key_body' ? mask(text, body) : text;
  }
}

/** Redacts text that does not come from a terminal, such as a title or a reply. */
export function redactText(text: string): string {
  const redactor = new Redactor();
  const lines = text.split('\n').map((line) => redactor.line({ text: line, runs: [] }, 0).text);
  return lines.join('\n');
}

function mask(text: string, match: RegExpMatchArray | null): string {
  const range = (match as RegExpExecArray | null)?.indices?.findLast((group) => group !== undefined);
  if (!range) return text;
  const [start, end] = range;
  return text.slice(0, start) + MASK.repeat(end - start) + text.slice(end);
}
