/** The spec: what is to be served, to how many, and from where. Internal. */
package popcorn.planner.spec;
