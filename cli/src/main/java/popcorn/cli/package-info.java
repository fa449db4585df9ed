/** The {@code popcorn} command. Its flags are public; these classes are internal. */
package popcorn.cli;
