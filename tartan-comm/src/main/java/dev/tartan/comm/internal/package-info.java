/** The communicator's operations, written once over any transport. Unsupported. */
package dev.tartan.comm.internal;
