/** MPI through the foreign function API: the only package that touches it. Unsupported. */
package dev.tartan.comm.internal.mpi;
