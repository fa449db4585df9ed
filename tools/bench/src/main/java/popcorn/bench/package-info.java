/** Benchmarks, and the check of the simulator against real servers. docs/reference/performance.md has the results. Internal. */
package popcorn.bench;
