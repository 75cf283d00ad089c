/** What the rules of all storages stand on: ranks, failures, temporaries and folds. */
package dev.tartan.internal.exec.common;
