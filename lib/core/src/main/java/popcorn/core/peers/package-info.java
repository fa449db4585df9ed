/** What peers, their origin and viewers tell each other. docs/peers.md says how they work together. */
package popcorn.core.peers;
