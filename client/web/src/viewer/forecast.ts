// Estimates when a download ends. Each part begins by the clock, however soon the one before has come, so only the last can end early.

export interface Course {
  parts: number;

  // How long one part takes at the plan's rate.
  partSeconds: number;

  // What was stored when it began, or was resumed.
  shareAtStart: number;
}

export function secondsLeft({parts, partSeconds, shareAtStart}: Course, share: number, elapsed: number): number {
  const ofLast = (ofAll: number): number => Math.max(0, parts * ofAll - (parts - 1));
  const lastBeginsAfter = Math.max(0, parts - 1 - parts * shareAtStart) * partSeconds;
  // A download that has fallen behind goes on at the plan's rate.
  const untilLast = Math.max(0, lastBeginsAfter - elapsed, (parts - 1 - parts * share) * partSeconds);
  const gained = ofLast(share) - ofLast(shareAtStart);
  const lastSeconds = gained > 0 ? Math.min(partSeconds, Math.max(0, elapsed - lastBeginsAfter) / gained) : partSeconds;
  return untilLast + (1 - ofLast(share)) * lastSeconds;
}
