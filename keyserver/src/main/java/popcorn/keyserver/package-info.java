/** The server that hands out content keys without learning which. Internal. */
package popcorn.keyserver;
