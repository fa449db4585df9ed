/** What a catalog shows of its titles: years, synopses, series and posters. Internal. */
package popcorn.core.details;
