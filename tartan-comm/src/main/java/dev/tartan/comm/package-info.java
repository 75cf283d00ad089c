/** Communication between ranks. Start at {@link dev.tartan.comm.Communicator}. */
package dev.tartan.comm;
