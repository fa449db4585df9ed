/** What the player keeps on disk, encrypted: downloads, history and paired devices. Internal. */
package popcorn.client.internal.store;
