import { RelayError } from '../../relay-error.ts';

export function invalid(field: string, problem: string): RelayError {
  return new RelayError('invalid', `${field}: ${problem}`);
}
