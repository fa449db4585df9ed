/** Work on a few threads, for the modules above the core, which has none. */
package popcorn.jobs;
