/** Text as people save it, and YAML that remembers its line numbers. Internal. */
package popcorn.planner.input;
