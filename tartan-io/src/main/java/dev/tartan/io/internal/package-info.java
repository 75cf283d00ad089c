/** What all formats share: options, failures, progress and atomic replacement. Unsupported. */
package dev.tartan.io.internal;
