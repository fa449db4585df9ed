/** What peers, their origin and viewers tell each other. docs/operating/peers.md says how they work together. */
package popcorn.core.peers;
