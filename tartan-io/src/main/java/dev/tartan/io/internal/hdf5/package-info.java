/** HDF5 and netCDF-4, through jHDF. Unsupported. */
package dev.tartan.io.internal.hdf5;
