// Each failure in a viewer's words, with what to do. None names a machine, or repeats what a server said.
import type {Backend} from '../backend/backend.ts';
import type {Cause} from '../protocol/failure.ts';

type Host = Backend['host'];

const WORDS: Record<Cause, string | Record<Host, string>> = {
  UNREACHABLE: 'The service did not answer. Check your network; if that works, the service is down.',
  GENERATION_GONE: 'The service is changing its library. Try again in a moment.',
  SLOW: 'The service has not answered yet. Check your network; Popcorn keeps trying for a while.',
  FULL: 'The service is full.',
  STREAM_LIMIT: 'Your subscription has no stream free, since it is in use elsewhere.',
  WORK_LIMIT: 'Your subscription has begun many titles of late.',
  SERVER_FAULT: 'A server of the service is failing; your connection is not at fault. Tell the distributor.',
  STALE: 'The service is showing an older library than before. It may need time to catch up.',
  REPACKED: 'The library has changed so much that this download cannot go on. Trying again starts it afresh.',
  TOKEN: {
    program: "The service did not accept your token. Run 'popcorn login' again, or put a current token file in the place of the old one.",
    page: 'The service does not know you as a subscriber, or no longer does. Ask the distributor for a link with an invitation or, if you signed in with an account, reload the page to do so again.',
  },
  QUOTA_USED: "Your subscription's quota of titles is used up. Ask the distributor for more.",
  SETUP: {
    program: "Popcorn is not set up to reach this service. The terminal that runs 'popcorn play' says what is missing.",
    page: 'This link or this page does not fit the service as it is now. Ask the distributor for a current link.',
  },
  BLOCKS: "This service has files in blocks, which a page cannot fetch. Use the program, 'popcorn get'.",
  ANONYMITY: 'This title is hidden among fewer than you require, or than when it was listed. Nothing was asked for.',
  VERIFICATION: 'The service failed a check of who it is or of what it promises, so nothing more was asked of it. Tell the distributor.',
  CANCELLED: 'The download was stopped.',
  DISK: {
    program: "This computer's disk could not be written. Free some room, and try again.",
    page: "The browser's storage could not be written. Free some room, and try again.",
  },
  NO_ROOM: 'The browser has no room for all of it, so nothing was asked for. Remove a download or free some room, and try again. A private window has little.',
  INTERNAL: {
    program: "Something went wrong on this computer. The terminal that runs 'popcorn play' says what.",
    page: "Something went wrong in this page. Reload it; the browser's console says what.",
  },
  FAILED_CHECK: 'Part of this title failed its check: the service sent wrong data. Do not fetch this title again soon, since a service that spoils one title would see who comes back.',
  WITHDRAWN: 'This title has left the library.',
  NOT_STORED: 'Not all of this title could be stored, most likely because the disk is full. Free some room before you play another.',
  DAMAGED: 'This download is damaged on disk. Remove it under Downloads.',
};

export function afterFailure(cause: Cause, host: Host): string {
  const words = WORDS[cause];
  return typeof words === 'string' ? words : words[host];
}

// For a failure that a download is riding out.
export function duringOutage(cause: Cause, host: Host): string {
  switch (cause) {
    case 'SLOW':
      return afterFailure(cause, host);
    case 'SERVER_FAULT':
      return 'A server of the service is failing; your connection is not at fault. The download will go on if it recovers within a minute.';
    case 'FULL':
    case 'STREAM_LIMIT':
    case 'WORK_LIMIT':
      return 'The service has no room just now. The download will go on by itself.';
    case 'TOKEN':
    case 'QUOTA_USED':
      return host === 'page' ? afterFailure(cause, host) : 'The service no longer accepts your token. Put a current token file in the place of the old one.';
    default:
      return 'The service cannot be reached. Check your network. The download will go on by itself once it answers.';
  }
}

export function ofCatalog(cause: Cause, connected: boolean, host: Host): string {
  if (connected) {
    return `${cause === 'DISK' ? '' : 'Posters and descriptions could not be fetched. '}${afterFailure(cause, host)}`;
  }
  return cause === 'UNREACHABLE'
    ? 'The service cannot be reached. Check your network, or ask the distributor whether it is running. Popcorn keeps trying, and your downloads still play.'
    : afterFailure(cause, host);
}
