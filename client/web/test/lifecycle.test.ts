// A download's life in the page.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {range} from '../src/protocol/bytes.ts';
import {DEPTH, secondsOf, seeded, simulate} from './simulation.ts';

const starts = (service) => service.trace.filter(({leaf}) => leaf === 'allowance').map(({time}) => Math.round(time));
const showing = (tab) => tab.status.showing?.card.name;

test('in the first two minutes another title takes one click', () => simulate({slices: 100}, async (tab, _, clock) => {
  await tab.choose(0);
  await clock.sleep(100);
  await tab.choose(1);
  await clock.sleep(3);
  assert.deepEqual([showing(tab), tab.status.queued, tab.status.downloads.length], ['1', null, 1]);
}, {pace: 1}));

test('a later one starts when the longest of the class would have ended, whichever was watched, and across a reload', async () => {
  for (const [title, chosenAt] of [[0, 130], [9, 280]]) {
    await simulate({}, async (tab, service, clock) => {
      await tab.choose(title);
      await clock.sleep(chosenAt);
      await tab.watchTo(50, true);
      await tab.choose(5);
      await tab.open();
      await tab.until(({offered}) => offered);
      const [first, second] = starts(service);
      assert.ok(Math.abs(second - first - (6 + secondsOf(9))) <= 1, `${first} and ${second}`);
      assert.equal(showing(tab), String(title));
      await tab.watchTo(secondsOf(title));
      assert.equal(showing(tab), '5');
    });
  }
});

test('after random clicks, outages and reloads, nothing part watched has gone, every promise is kept and no place is lost', async () => {
  for (const seed of range(3 * DEPTH)) {
    await simulate({seed, slices: seed % 2 ? 80 : 6}, async (tab, service, clock) => {
      const random = seeded(`evening ${seed}`);
      const pick = (items) => items[Math.floor(random() * items.length)];
      const [places, owed, asked, story] = [new Map(), new Set(), new Set(), [`seed ${seed}`]];
      const downloadOf = (name) => tab.status.downloads.find(({card}) => card.name === name);
      let before = tab.status;
      const letGo = (name) => {
        owed.delete(name);
        before = {...before, showing: showing(tab) === name ? null : before.showing, queued: before.queued?.card.name === name ? null : before.queued};
      };
      const actions = {
        choose(name) {
          asked.add(name);
          return tab.choose(name);
        },
        watch(_, share = pick([0.1, 0.6, 1])) {
          const name = showing(tab);
          return name && places.set(name, share * secondsOf(Number(name))) && tab.watchTo(places.get(name));
        },
        start: () => asked.add(before.queued?.card.name) && tab.viewer.act({do: 'start'}),
        stop: () => tab.viewer.act({do: 'stop'}),
        retry: () => asked.add(before.failure?.card.name) && tab.viewer.act({do: 'failure/retry'}),
        remove(name) {
          letGo(name);
          return tab.viewer.act({do: 'downloads/remove', viewing: downloadOf(name)?.viewing ?? ''});
        },
        outage(_, until = clock.time + pick([5, 60])) {
          service.isUp = (machine) => machine !== 'd0-1' || clock.time > until;
        },
        reload: () => asked.add(before.job?.card?.name) && tab.open(),
      };
      const check = () => {
        const now = tab.status;
        const [was, is] = [before.showing?.card.name, showing(tab)];
        if (was && was !== is && (places.get(was) ?? 0) < secondsOf(Number(was))) {
          assert.ok(asked.has(is), `${was} was taken off the screen: ${story}`);
        }
        if (is && now.showing.position === 0 && places.get(is) === secondsOf(Number(is))) {
          places.set(is, 0);
        }
        asked.delete(now.queued?.card.name);
        asked.delete(was === is ? '' : is);
        const queued = before.queued?.card.name;
        const named = [now.queued?.card, now.queued?.displaced, now.job?.card, now.failure?.card, downloadOf(queued)?.card].map((card) => card?.name);
        assert.ok(!queued || named.includes(queued), `${queued} was dropped: ${story}`);
        for (const [name, place] of places) {
          const fate = downloadOf(name)?.fate;
          assert.ok(!owed.has(name) || place === secondsOf(Number(name)) || fate === 'UNTIL_WATCHED', `${name} was deleted: ${story}`);
          owed[fate === 'UNTIL_WATCHED' && place > 0 ? 'add' : 'delete'](name);
          assert.equal(tab.viewer.history().places.find(({key}) => key.startsWith(`${name}/`)).seconds, place, `the place in ${name}: ${story}`);
        }
        before = now;
      };
      for (const _ of range(30)) {
        const [action, name, seconds] = [pick(['choose', 'choose', 'choose', 'watch', 'watch', ...Object.keys(actions)]), pick(['1', '4', '9']), pick([0.05, 2, 20, 130])];
        story.push(`${action} ${name}, ${seconds} s`);
        await actions[action](name);
        check();
        await clock.sleep(seconds);
        check();
      }
      await clock.sleep(900);
      check();
      assert.deepEqual([tab.status.queued, tab.status.job], [null, null], `all ends: ${story}`);
      const stored = new Set([...await tab.stores.decoded.keys('downloads/'), ...await tab.stores.fetched.keys('progress/')].map((key) => key.split('/')[1]));
      assert.deepEqual(stored, new Set(tab.status.downloads.map(({viewing}) => viewing)), `what is not listed is not stored: ${story}`);
    }, {pace: seed % 2 ? 1 : 16});
  }
});
