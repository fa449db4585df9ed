/** The HTTP listener that the object server and the key server share. Internal. */
package popcorn.service;
