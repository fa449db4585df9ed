// The order in which a page's actions reach 'popcorn play'.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {setImmediate} from 'node:timers/promises';
import {inTurn} from '../src/backend/turns.ts';

const position = (seconds, viewing = 'one') => ({do: 'film/position', viewing, tab: 'tab', seconds, paused: true});
const sound = (language) => ({do: 'prefer', kind: 'SOUND', language, role: 'PLAIN'});

// A back end that answers only when it is told to.
function slowBackend() {
  const [sent, answers] = [[], []];
  const act = inTurn((action) => new Promise((resolve, reject) => {
    sent.push(action);
    answers.push({resolve, reject});
  }));
  return {act, sent, answers};
}

test('a scrub of any length costs one request, and what follows it keeps its order', async () => {
  const {act, sent, answers} = slowBackend();
  const scrub = Array.from({length: 1000}, (_, seconds) => position(seconds));
  const done = Promise.all([sound('de'), ...scrub, position(5, 'other'), sound('fr'), position(6, 'other')].map(act));
  for (let turn = 1; turn <= 5; turn++) {
    await setImmediate();
    assert.equal(sent.length, turn);
    answers.at(-1).resolve();
  }
  await done;
  assert.deepEqual(sent, [sound('de'), position(999), position(5, 'other'), sound('fr'), position(6, 'other')]);
});

test('a refusal goes to the action that earned it, and holds up no other', async () => {
  const {act, answers} = slowBackend();
  const outcomes = Promise.allSettled([act(sound('de')), act(sound('fr'))]);
  await setImmediate();
  answers[0].reject(new Error('declined'));
  await setImmediate();
  answers[1].resolve();
  assert.deepEqual((await outcomes).map(({status}) => status), ['rejected', 'fulfilled']);
});

test('a page that closes sends at once what was waiting', async () => {
  const {act, sent} = slowBackend();
  act(position(1));
  await setImmediate();
  act(position(2));
  act({do: 'leave', tab: 'tab'});
  assert.deepEqual(sent, [position(1), position(2), {do: 'leave', tab: 'tab'}]);
});
