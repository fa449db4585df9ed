/** Titles and their running times, from tables as people have them, and the objects that hide them. Internal. */
package popcorn.planner.catalog;
