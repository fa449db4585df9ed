// A device's tokens, on virtual time.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {Server} from '../src/fetch/server.ts';
import {Session} from '../src/fetch/session.ts';
import {fromUtf8, utf8} from '../src/protocol/bytes.ts';
import {MemoryStore, seeded, simulate} from './simulation.ts';

// A key server that takes each credential once, as some providers do.
async function signedIn(clock, store = new MemoryStore()) {
  const keyServer = {times: [], state: 'up'};
  const transport = async (_, {body}) => {
    const number = keyServer.times.length;
    await clock.sleep(0.25);
    if (keyServer.state === 'down') {
      throw new Error('no answer');
    }
    keyServer.times.push(Math.round(clock.time));
    const session = {credential: String(number + 1), tokens: {subscriber: 'one', tokens: {}}, renew_seconds: 300, valid_seconds: 900};
    return {status: keyServer.state === 'up' && fromUtf8(body) === String(number) ? 200 : 401, headers: new Headers(), body: utf8(JSON.stringify(session))};
  };
  const session = new Session(null, {clock, store}, (question) => question(new Server('https://keys', transport, () => undefined)));
  await session.enter('invitation', '0');
  session.keepFresh();
  return {session, keyServer};
}

test('tokens are renewed every five minutes, and never twice at once, whenever titles are chosen', () => simulate({}, async (_, {clock}) => {
  const {session, keyServer} = await signedIn(clock);
  const random = seeded(1);
  for (const end = clock.time + 1600; clock.time < end; await clock.sleep(random())) {
    await Promise.all([session.renewIfDue(), session.renewIfDue()]);
  }
  assert.equal(keyServer.times.length, 6);
  assert.ok(keyServer.times.slice(1).every((time, before) => Math.abs(time - keyServer.times[before] - 300) <= 1), String(keyServer.times));
}));

test('an outage shows only once the tokens have run out, and a refusal at once', () => simulate({}, async (_, {clock}) => {
  const {session, keyServer} = await signedIn(clock);
  keyServer.state = 'down';
  await clock.sleep(800);
  await session.renewIfDue();
  await clock.sleep(200);
  await assert.rejects(session.renewIfDue(), {cause: 'UNREACHABLE'});

  keyServer.state = 'up';
  await session.renewIfDue();
  keyServer.state = 'refusing';
  await clock.sleep(305);
  await assert.rejects(session.renewIfDue(), {cause: 'TOKEN'});
  assert.equal(session.tokens, null);
}));
