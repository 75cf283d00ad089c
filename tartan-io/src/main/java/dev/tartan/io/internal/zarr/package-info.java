/** Zarr 2 and 3: directories of metadata and of one file for each chunk or shard. */
package dev.tartan.io.internal.zarr;
