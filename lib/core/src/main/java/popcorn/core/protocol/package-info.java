/** What viewers and servers say to each other; docs/reference/protocol.md describes it. Internal. */
package popcorn.core.protocol;
