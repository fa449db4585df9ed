// The fetching worker. It alone uses the network, on its own clock, which a hidden page does not slow.
import {expose, proxy, wrap} from 'comlink';
import type {Service, Tokens} from '../protocol/link.ts';
import {systemClock} from '../wall/clock.ts';
import {openStore} from '../wall/store.ts';
import type {Decoding, FetchingWorker} from '../wall/wall.ts';
import {encryptQuery} from './environment.ts';
import {Fetcher} from './fetcher.ts';
import {browserTransport} from './transport.ts';

expose({
  async open(service: Service, tokens: Tokens | null, calls: MessagePort, news: MessagePort) {
    const store = await openStore(service.manifest_key, 'fetched');
    const environment = {clock: systemClock, transport: browserTransport, store, spread: Math.random, encryptQuery};
    const fetcher = new Fetcher(service, tokens, environment, wrap<Decoding>(news));
    await fetcher.session.restore();
    fetcher.session.keepFresh();
    expose(fetcher, calls);
    return proxy(fetcher.session);
  },
} satisfies FetchingWorker);
