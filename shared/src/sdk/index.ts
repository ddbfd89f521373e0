// The SDK for programs that report to Beckon and ask through it. It needs Node and nothing else.
export { BeckonError, type BeckonErrorCode } from './error.ts';
export type {
  AnswerTo,
  ChoiceQuestion,
  ConfirmQuestion,
  Question,
  QuestionOptions,
  TextQuestion,
} from './question.ts';
export type { RelayOptions } from './relay.ts';
export { ask, type Ending, Session, type SessionOptions, type State } from './session.ts';
