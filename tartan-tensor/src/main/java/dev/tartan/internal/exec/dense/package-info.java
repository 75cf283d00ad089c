/** Dense shards, and how they move between ranks. */
package dev.tartan.internal.exec.dense;
