/** The {@code tartan} command and its subcommands. */
package dev.tartan.cli;
