/** The HTTP servers of the player, on loopback and on the home network. Internal. */
package popcorn.client.internal.web;
