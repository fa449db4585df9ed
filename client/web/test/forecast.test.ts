import assert from 'node:assert/strict';
import {test} from 'node:test';
import {Forecast} from '../src/viewer/forecast.ts';

function estimates(parts, shareAtStart, ...seen) {
  const forecast = new Forecast(parts, 100, shareAtStart);
  return seen.map(([share, elapsed]) => {
    forecast.reached(share, elapsed);
    return forecast.secondsLeft(elapsed);
  });
}

test('whoever first asks late is told the same', () => {
  const forecast = new Forecast(2, 100, 0);
  forecast.reached(0.5, 10);
  assert.equal(forecast.secondsLeft(90), 20);
});

test('the time left counts down between parts, and expects the last to be as quick as the first', () => {
  assert.deepEqual(estimates(2, 0, [0, 0], [0.25, 5], [0.5, 10], [0.5, 60], [0.5, 100], [0.75, 105], [1, 110]), [200, 195, 100, 50, 10, 5, 0]);
});

test('a last part that is slower than the others goes by its own pace', () => {
  assert.deepEqual(estimates(2, 0, [0.5, 10], [0.75, 130]), [100, 30]);
});

test('an outage holds it where it was', () => {
  assert.deepEqual(estimates(4, 0, [0.25, 10_000]), [300]);
});

test('a resumed download is judged by what it has fetched since', () => {
  assert.deepEqual(estimates(2, 0.25, [0.5, 10]), [140]);
  assert.deepEqual(estimates(2, 0.75, [0.875, 5]), [5]);
});
