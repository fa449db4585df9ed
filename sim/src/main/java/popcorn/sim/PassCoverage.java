package popcorn.sim;

/** Which passes a run works out. Arrivals, admission, key servers and downloads always run from start to end. */
enum PassCoverage {
    /** Every pass of every machine. */
    WHOLE,

    /** Those around the first viewers after warm-up, who are then the only ones to be judged. */
    SAMPLE,

    /** Those around the judged viewers, on the machines that inherit a dead one's slices. */
    HEIRS;

    /** Whether a machine starts one cycle before the measured time, and stops when it has answered every judged viewer and caught up. */
    boolean trimsPasses() {
        return this != WHOLE;
    }
}
