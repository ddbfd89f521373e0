/** Every error code, with its HTTP status. */
export const ERROR_STATUS = {
  unreadable: 400,
  unauthorized: 401,
  read_only: 403,
  answers_only: 403,
  forbidden_host: 403,
  forbidden_origin: 403,
  not_found: 404,
  reply_conflict: 409,
  stale_prompt: 409,
  not_waiting: 409,
  already_answered: 409,
  stale_turn: 409,
  stale_screen: 409,
  dialog_open: 409,
  no_composer: 409,
  draft_in_the_way: 409,
  desk_busy: 409,
  input_disabled: 409,
  unreachable: 409,
  still_open: 409,
  too_large: 413,
  invalid: 422,
  rate_limited: 429,
  internal: 500,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;
