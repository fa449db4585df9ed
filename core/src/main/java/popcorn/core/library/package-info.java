/** A packed library: its geometry, manifest, keys and sealed chunks. Internal. */
package popcorn.core.library;
