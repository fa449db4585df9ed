/** Certificates that no authority signs. */
package popcorn.engine.tls;
