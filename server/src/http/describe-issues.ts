import type * as z from 'zod';

/** A hostile body can have a fault in each of a great many fields, and names of any length. */
const MAX_ISSUES = 5;
const MAX_LENGTH = 300;

/** Says what is wrong with a request, field by field. */
export function describeIssues(issues: readonly z.core.$ZodIssue[]): string {
  const sentences = issues.slice(0, MAX_ISSUES).map((issue) => describe(issue).slice(0, MAX_LENGTH));
  return sentences.join(' ');
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') return `${issue.keys.join(', ')}: no such field.`;
  const field = issue.path.join('.') || 'body';
  const expected = issue.code === 'invalid_union' ? expectedTypes(issue.errors.flat()) : '';
  return `${field}: ${expected || issue.message.replace(/^Invalid input: /, '').replace('undefined', 'nothing')}.`;
}

function expectedTypes(issues: readonly z.core.$ZodIssue[]): string {
  if (issues.length === 0 || !issues.every((issue) => issue.code === 'invalid_type')) return '';
  return `expected ${issues.map((issue) => issue.expected).join(' or ')}`;
}
