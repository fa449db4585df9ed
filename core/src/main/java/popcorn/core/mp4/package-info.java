/** As much of fragmented MP4 and Common Encryption as it takes to time and decrypt what the packager writes. */
package popcorn.core.mp4;
