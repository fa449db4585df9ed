/** A stored video as players take it: in pieces for the page, and as HLS. Internal. */
package popcorn.client.internal.film;
