package popcorn.core;

/** The lasting identity of an object: the volume that it was sealed in, and its place there. Compaction does not change it. */
public record ObjectId(VolumeId home, int index) {}
