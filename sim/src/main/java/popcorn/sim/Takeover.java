package popcorn.sim;

/** A slice's passing to its standby: the first viewer who still needs it, when its holder was lost, and when all have noticed that. */
record Takeover(int firstViewer, double lostAt, double noticedAt) {}
