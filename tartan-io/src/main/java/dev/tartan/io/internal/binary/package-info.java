/** Raw arrays in files, and NumPy's formats. Unsupported. */
package dev.tartan.io.internal.binary;
