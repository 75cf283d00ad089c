/** Tensors of records, held as a tensor for each field. */
package dev.tartan.internal.composite.records;
