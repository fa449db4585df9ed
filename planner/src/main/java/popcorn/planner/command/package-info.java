/** The {@code planner} command. Its flags are public; these classes are internal. */
package popcorn.planner.command;
