/**
 * Parquet's numeric columns. Hardwood decodes the metadata. Its own readers are passed over: they
 * bring their own threads, fill heap arrays, and cannot start inside a row group.
 */
package dev.tartan.io.internal.parquet;
