/** The viewer's library, and the only public Java API of Popcorn. Start at {@link popcorn.client.PopcornClient}. */
package popcorn.client;
