/**
 * Exchanges arrays and tensors with Apache Arrow. A column's rows are an array's first axis. An
 * array of one axis is a column of numbers, one of two axes a column of fixed-size lists, and one
 * of more a column of {@code arrow.fixed_shape_tensor}. Nested fixed-size lists are read as well.
 */
package dev.tartan.arrow;
