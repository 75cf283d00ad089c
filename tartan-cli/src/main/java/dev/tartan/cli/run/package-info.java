/** Runs programs from source, as the JDK's launcher does, and keeps what it compiled. */
package dev.tartan.cli.run;
