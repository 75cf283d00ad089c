import org.jspecify.annotations.NullMarked;

/** The {@code tartan} command. It exports nothing. */
@NullMarked
module dev.tartan.cli {
  requires dev.tartan;
  requires dev.tartan.io;
  requires dev.tartan.cuda;
  requires info.picocli;
  requires jdk.compiler;
  requires jdk.jshell;
  requires jdk.management;
  requires me.tongfei.progressbar;

  opens dev.tartan.cli to
      info.picocli;
}
