/** MATLAB's files: version 5, which versions 6 and 7 write too, and 7.3, which is HDF5. */
package dev.tartan.io.internal.matlab;
