/** Classic netCDF, in its three versions. netCDF-4 is HDF5. */
package dev.tartan.io.internal.netcdf;
