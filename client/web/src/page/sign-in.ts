// Lets a device in before anything else is shown: by its link's invitation, by the session that it has, or at the service's provider.
import {base64url, randomBytes, utf8} from '../protocol/bytes.ts';
import type {Link} from '../protocol/link.ts';
import type {Door, Provider} from '../wall/wall.ts';
import type {Message} from './dom.ts';

// What this tab must remember while it is at the provider.
const AWAY = 'popcorn sign-in';

// Downloads play with no network, so a service that is slow to answer is not waited for.
const PATIENCE_MILLIS = 3000;

const REFUSALS: Record<string, string> = {
  'token-uninvited': 'This invitation has expired, or the link is damaged or cut short. Ask the distributor for a new link.',
  'token-revoked': 'This subscription has been revoked. Ask the distributor.',
  'token-ended': 'This subscription has ended. Ask the distributor for a new link.',
  'token-ineligible': 'That account is not among those that this service admits. Sign in with another, or ask the distributor.',
};
const UNCONFIRMED = 'You were not signed in.';

export type Standing =
  | {is: 'in'; another: boolean}
  | {is: 'anonymous'}
  | {is: 'out'; message: Message};

const briefly = <T>(answer: Promise<T>, otherwise: T) => Promise.race([answer, new Promise<T>((resolve) => setTimeout(resolve, PATIENCE_MILLIS, otherwise))]);

// Only this tab has the verifier, so a code that anyone else comes by, or sends here, is of no use.
async function leaveFor({address}: Provider): Promise<void> {
  const verifier = base64url(randomBytes(32));
  const challenge = base64url(new Uint8Array(await crypto.subtle.digest('SHA-256', utf8(verifier))));
  sessionStorage.setItem(AWAY, JSON.stringify({verifier, fragment: location.hash}));
  location.assign(`${address}?${new URLSearchParams({challenge, return: location.origin + location.pathname})}`);
}

// Puts the link back that a browser left with, and returns the secret to enter by, if it has come from signing in.
export function comeBack(): string | null {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code === null) {
    return null;
  }
  const {verifier = '', fragment = '#'} = JSON.parse(sessionStorage.getItem(AWAY) ?? '{}');
  sessionStorage.removeItem(AWAY);
  history.replaceState(null, '', fragment);
  return code && verifier && `${code} ${verifier}`;
}

async function offer(door: Door, why: string | null): Promise<Standing> {
  const found = await briefly(door.provider(), {value: null});
  const provider = 'value' in found ? found.value : null;
  if (provider) {
    const text = `${why ?? 'Sign in to watch.'} You sign in at ${provider.name}, which learns that you use this service, and nothing of what you watch.`;
    return {is: 'out', message: {text, actions: {'Sign in': () => leaveFor(provider)}, ...(why === null && {kind: 'prompt'})}};
  }
  return why === null ? {is: 'anonymous'} : {is: 'out', message: {text: why}};
}

export async function letIn(door: Door, {invitation, tokens}: Pick<Link, 'invitation' | 'tokens'>, code: string | null): Promise<Standing> {
  const entering = code ? door.enter('code', code) : invitation ? door.enter('invitation', invitation) : null;
  const result = await entering;
  if (result && 'value' in result && result.value.is === 'in') {
    return result.value;
  }
  // People open their first link again long after it has expired.
  if (await briefly(door.subscriber(), '') !== null) {
    return {is: 'in', another: false};
  }
  if (result && 'trouble' in result) {
    const text = 'The service could not let you in just now. Check your network, and try again in a minute.';
    return {is: 'out', message: {text, actions: {'Try again': () => location.reload()}}};
  }
  const why = result?.value.is === 'refused' ? REFUSALS[result.value.reason] ?? UNCONFIRMED : code === '' ? UNCONFIRMED : null;
  return tokens && why === null ? {is: 'anonymous'} : offer(door, why);
}
