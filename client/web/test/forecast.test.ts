import assert from 'node:assert/strict';
import {test} from 'node:test';
import {secondsLeft} from '../src/viewer/forecast.ts';

const course = (parts, shareAtStart = 0) => ({parts, partSeconds: 100, shareAtStart});

test('the time left counts down between parts, and follows the pace in the last', () => {
  const seen = [[0, 0], [0.25, 5], [0.5, 10], [0.5, 60], [0.5, 100], [0.75, 105], [1, 110]];
  assert.deepEqual(seen.map(([share, elapsed]) => secondsLeft(course(2), share, elapsed)), [200, 195, 190, 140, 100, 5, 0]);
});

test('an outage holds it where it was', () => {
  assert.equal(secondsLeft(course(4), 0.25, 10_000), 300);
});

test('a resumed download is judged by what it has fetched since', () => {
  assert.equal(secondsLeft(course(2, 0.25), 0.5, 10), 140);
  assert.equal(secondsLeft(course(2, 0.75), 0.875, 5), 5);
});
