import { isBlank, type Layout, type LayoutRow, paragraphs, wrapWidth } from '../text/layout.ts';
import { isMutedAt, styleAt } from '../text/styles.ts';
import { withoutTimers } from '../text/wording.ts';
import { brokeWord, dedent, mustHaveWrapped, unwrap } from '../text/wrapping.ts';

export interface DialogText {
  readonly prompt: string;
  readonly context: string;
  /** The context as it would read at any width. */
  readonly identity: string;
  readonly witnesses: readonly string[];
}

/** How a dialog's question is told by its title. */
export interface Titling {
  /** A title that asks is the question, whatever stands below it. */
  readonly hasTitle?: boolean;
  /** The first row of the question. */
  readonly title?: RegExp;
}

/** Rows between two rules, which hold a command, a diff or a plan; or the prose around them. */
interface Section {
  readonly isCode: boolean;
  readonly rows: LayoutRow[];
}

const QUOTE_BAR = /^( *)│(?: |$)/;
const DIFF_LINE = /^ *\d+ [-+ ]/;
const LIST_LINE = /^ *(?:[-*•]|\d+[.)]) /;

/** Tells the question from what it is about, in the rows of a dialog above its options. */
export function readDialogText(
  layout: Layout,
  rows: readonly LayoutRow[],
  titling: Titling = {},
): DialogText {
  const sections = splitSections(rows);
  const prose = sections.filter((section) => !section.isCode).flatMap((section) => paragraphs(section.rows));
  const promptRows = findPrompt(layout, prose, rows.at(-1), titling);
  const margin = Math.min(...rows.filter((row) => !isBlank(row) && !row.rule).map((row) => row.indent));
  const context: string[] = [];
  const identity: string[] = [];
  for (const { isCode, rows: all } of sections) {
    const kept = all.filter((row) => !promptRows.includes(row));
    if (kept.every(isBlank)) continue;
    const width = wrapWidth(layout, kept[0] as LayoutRow, margin);
    const lines = mendBrokenLines(withoutQuoteBars(kept, isCode), width, layout.cols);
    context.push(dedent(lines).join('\n'));
    identity.push(isCode ? codeAtAnyWidth(lines, width) : proseAtAnyWidth(lines, width, margin));
  }
  const [first] = promptRows;
  const texts = withoutQuoteBars(promptRows, false);
  const opening = texts[0]?.trim() ?? '';
  return {
    prompt: first ? unwrap(texts, wrapWidth(layout, first, margin)) : '',
    context: context.join('\n\n'),
    identity: identity.join('\n'),
    witnesses: opening && withoutTimers(opening) === opening ? [opening] : [],
  };
}

/** Counted from the bottom, since a tall dialog loses its top and with it the first rule. */
function splitSections(rows: readonly LayoutRow[]): Section[] {
  const sections: Section[] = [{ isCode: false, rows: [] }];
  for (const row of rows.toReversed()) {
    const current = sections[0] as Section;
    if (!row.rule || (row.rule === 'solid' && current.isCode && row.indent > 0)) current.rows.unshift(row);
    else sections.unshift({ isCode: row.rule !== 'solid' && !current.isCode, rows: [] });
  }
  return sections;
}

/** The question nearest to the options; or else the plain words right above them, the title, or a lone last line. */
function findPrompt(
  layout: Layout,
  prose: readonly LayoutRow[][],
  lastRow: LayoutRow | undefined,
  { hasTitle, title }: Titling,
): LayoutRow[] {
  const sentences = prose.map((paragraph) => splitUnwrapped(layout, paragraph));
  const asks = (rows: LayoutRow[]): boolean =>
    /[?？]$/.test(withoutTimers(rows.at(-1)?.text ?? '').trimEnd());
  const isTitle = ([row]: LayoutRow[]): boolean =>
    row !== undefined && [row.indent, row.text.length - 1].every((index) => styleAt(row, index)?.bold);
  const all = sentences.flat();
  const adjoins = (rows: LayoutRow[]): boolean =>
    rows.some((row) => row === lastRow && !isMutedAt(row, row.indent));
  const lone = sentences.at(-1)?.length === 1 ? all.at(-1) : undefined;
  const titled =
    all.find((rows) => title?.test(rows[0]?.text ?? '')) ??
    all.find((rows) => hasTitle && isTitle(rows) && asks(rows));
  return (
    titled ?? all.findLast(asks) ?? all.find(adjoins) ?? all.find(isTitle) ?? (hasTitle ? all[0] : lone) ?? []
  );
}

/** Groups the rows that one line was wrapped into, or that one bar runs along. */
function splitUnwrapped(layout: Layout, rows: readonly LayoutRow[]): LayoutRow[][] {
  const lines: LayoutRow[][] = [];
  for (const row of rows) {
    const above = lines.at(-1)?.at(-1);
    const look = (line: LayoutRow, index: number): unknown => styleAt(line, index)?.foreground;
    const isBarred = QUOTE_BAR.test(row.text);
    const continues =
      above?.indent === row.indent &&
      QUOTE_BAR.test(above.text) === isBarred &&
      (isBarred ||
        (look(above, above.text.length - 1) === look(row, row.indent) &&
          mustHaveWrapped(above.text, row.text, wrapWidth(layout, row, 2) - slackBetween(above, row))));
    if (continues) lines.at(-1)?.push(row);
    else lines.push([row]);
  }
  return lines;
}

/** Some programs wrap well short of the edge. A sentence that plainly goes on gets the benefit. */
function slackBetween(above: LayoutRow, row: LayoutRow): number {
  return /[\p{L},]$/u.test(above.text) && /^\s*\p{Ll}/u.test(row.text) ? 8 : 0;
}

/** A bar down the side of a whole command is the program's; one on some of its lines is the command's own. */
function withoutQuoteBars(rows: readonly LayoutRow[], isCode: boolean): string[] {
  const texts = rows.map((row) => row.text);
  if (isCode && !texts.every((text) => text === '' || QUOTE_BAR.test(text))) return texts;
  return texts.map((text) => text.replace(QUOTE_BAR, '$1  ').trimEnd());
}

/** Joins only the breaks that are surely not in the original: inside a word, or inside a numbered line of a diff. */
function mendBrokenLines(rows: readonly string[], width: number, cols: number): string[] {
  const lines: string[] = [];
  let above = '';
  let gutter = 0;
  for (const row of rows) {
    const numbered = DIFF_LINE.exec(row);
    const continuesDiff =
      !numbered && gutter > 0 && row.length > gutter && row.slice(0, gutter - 1).trim() === '';
    if (continuesDiff) lines.push(lines.pop() + (above.length < cols ? ' ' : '') + row.slice(gutter));
    else if (!numbered && row !== '' && brokeWord(above, row, width))
      lines.push(lines.pop() + row.trimStart());
    else lines.push(row);
    if (!continuesDiff) gutter = numbered?.[0].length ?? 0;
    above = row;
  }
  return lines;
}

/** Some dialogs set a command off by indenting it, or have lost the rows that would show what it is. */
function proseAtAnyWidth(lines: readonly string[], width: number, margin: number): string {
  return lines
    .join('\n')
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.split('\n').filter(Boolean))
    .filter((rows) => rows.length > 0)
    .map((rows) =>
      rows.some((row) => row.search(/\S/) > margin)
        ? codeAtAnyWidth(rows, width)
        : withoutTimers(unwrap(rows, width)),
    )
    .join('\n');
}

/** Keeps every space and line break, except where the program had to break the line. */
function codeAtAnyWidth(lines: readonly string[], width: number): string {
  const margin = Math.min(...lines.filter(Boolean).map((line) => line.search(/\S/)));
  let code = '';
  let above = '';
  for (const line of lines) {
    const startsItem = DIFF_LINE.test(line) || LIST_LINE.test(line);
    const wrapped = above !== '' && line !== '' && !startsItem && mustHaveWrapped(above, line, width);
    code += wrapped ? ` ${line.trimStart()}` : `\n${line.slice(margin)}`;
    above = line;
  }
  return code.trim();
}
