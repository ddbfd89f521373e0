import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { Access } from './access.ts';
import { callerOf, OWNER } from './caller.ts';

let access: Access;
beforeEach(() => {
  vi.useFakeTimers();
  access = new Access(new Database(IN_MEMORY), 'the-token-of-the-owner');
});
afterEach(() => vi.useRealTimers());

const newCode = () => access.pairings.open({}, OWNER).code;

test('a pairing code lasts ten minutes, and a ticket thirty seconds', () => {
  const codes = [newCode(), newCode()];
  const tickets = [access.issueTicket(OWNER).ticket, access.issueTicket(OWNER).ticket];
  vi.advanceTimersByTime(29_999);
  expect(access.redeemTicket(tickets[0])).toBe(OWNER);
  vi.advanceTimersByTime(1);
  expect(access.redeemTicket(tickets[1])).toBeUndefined();
  vi.advanceTimersByTime(569_999);
  expect(access.pair({ code: codes[0] }).device.scope).toBe('write');
  vi.advanceTimersByTime(1);
  expect(() => access.pair({ code: codes[1] })).toThrow('expired');
});

test("one caller's many tickets void only its own", () => {
  const device = callerOf(access.pair({ code: newCode() }).device);
  const owners = access.issueTicket(OWNER).ticket;
  const tickets = Array.from({ length: 21 }, () => access.issueTicket(device).ticket);
  expect(tickets.filter((ticket) => access.redeemTicket(ticket))).toEqual(tickets.slice(1));
  expect(access.redeemTicket(owners)).toBe(OWNER);
});

test('a device that floods is refused for a minute, and no other is', () => {
  const [flooding, other] = [newCode(), newCode()].map((code) => callerOf(access.pair({ code }).device));
  for (let count = 0; count < 600; count++) access.countChange(flooding);
  expect(() => access.countChange(flooding)).toThrow('Try again in 60 s');
  expect(() => access.countChange(other)).not.toThrow();
  vi.advanceTimersByTime(60_000);
  expect(() => access.countChange(flooding)).not.toThrow();
});

test('the number of devices is limited', () => {
  for (let count = 0; count < 100; count++) access.pair({ code: newCode() });
  expect(() => access.pair({ code: newCode() })).toThrow('Revoke one first');
});
