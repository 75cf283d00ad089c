/** Parallel reading and writing of text, and the Matrix Market and FROSTT formats. Unsupported. */
package dev.tartan.io.internal.text;
