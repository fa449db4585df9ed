/** Machines and traffic on offer, from the shipped price lists or the user's own files. Internal. */
package popcorn.planner.market;
